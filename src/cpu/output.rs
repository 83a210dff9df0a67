//! An image under construction, whose parts are written by different threads.

use bytemuck::Pod;

use super::convert::convert;
use super::memory::{HostMemory, Scratch};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::interrupt;

/// A result this large will not be found in the cache by the next operation anyway.
const STREAMING_BYTES: usize = 12 << 20;

pub fn is_worth_streaming(bytes: usize) -> bool {
    bytes >= STREAMING_BYTES
}

pub struct Output {
    pub dtype: DType,
    shape: Shape,
    memory: HostMemory,
    bytes: usize,
    streams: bool,
}

impl Output {
    pub fn new(dtype: DType, shape: Shape) -> Result<Self> {
        let bytes = shape.pixels() * dtype.size();
        let reused = HostMemory::reused(bytes);
        // Linux zeroes a fresh page just before it is written, which leaves it in the cache.
        let streams = is_worth_streaming(bytes) && reused.is_some();
        let memory = reused.map_or_else(|| HostMemory::fresh(bytes), Ok)?;
        Ok(Self { dtype, shape, memory, bytes, streams })
    }

    pub fn finish(self) -> Image {
        publish_writes();
        Image::new(self.dtype, self.shape, self.memory)
    }

    /// For working memory, which threads filled.
    pub fn into_memory(self) -> HostMemory {
        self.memory
    }

    pub fn as_ptr(&self) -> *const u8 {
        self.memory.as_ptr()
    }

    /// Whether [`Self::write`] goes past the cache.
    pub fn streams(&self) -> bool {
        self.streams
    }

    /// `length` values from the index `start`.
    ///
    /// # Safety
    /// Nothing else may use that range while the slice lives.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "threads share the output and write apart")]
    pub unsafe fn part<T: Pod>(&self, start: usize, length: usize) -> &mut [T] {
        assert!((start + length) * size_of::<T>() <= self.bytes);
        // SAFETY: in bounds as just checked, aligned to a cache line at index 0, and exclusive.
        unsafe {
            std::slice::from_raw_parts_mut(self.memory.as_ptr().cast::<T>().add(start), length)
        }
    }

    /// Stores `values` from the index `start`.
    ///
    /// # Safety
    /// No other thread may use that range until this one has called [`publish_writes`].
    #[inline(always)]
    pub unsafe fn write<T: Pod>(&self, start: usize, values: &[T]) {
        // SAFETY: the caller has the range to itself.
        let target = unsafe { self.part::<T>(start, values.len()) };
        if self.streams() {
            stream(bytemuck::cast_slice_mut(target), bytemuck::cast_slice(values));
        } else {
            target.copy_from_slice(values);
        }
    }
}

/// A thread's way to an output, for pixels that may have another type.
pub struct Store<'a> {
    output: &'a Output,
    converted: Scratch,
}

impl<'a> Store<'a> {
    /// For up to `length` pixels at a time.
    pub fn new(output: &'a Output, length: usize) -> Self {
        Self { output, converted: Scratch::new::<u8>(length * output.dtype.size()) }
    }

    /// Stores pixels of the type `from`, from the index `start`.
    ///
    /// # Safety
    /// As for [`Output::write`].
    pub unsafe fn put(&mut self, start: usize, pixels: &[u8], from: DType) {
        interrupt::check();
        // SAFETY: the caller's promise.
        unsafe { self.put_at_once(start, pixels, from) };
    }

    /// The same, without listening for an interrupt.
    ///
    /// # Safety
    /// As for [`Output::write`].
    pub unsafe fn put_at_once(&mut self, start: usize, pixels: &[u8], from: DType) {
        let (output, to) = (self.output, self.output.dtype);
        let (start, bytes) = (start * to.size(), (pixels.len() >> from.size().ilog2()) * to.size());
        // SAFETY: the caller's promise.
        unsafe {
            if from == to {
                output.write(start, pixels);
            } else if output.streams() {
                let converted = &mut self.converted.get_mut()[..bytes];
                convert(pixels, from, converted, to);
                output.write(start, converted);
            } else {
                convert(pixels, from, output.part(start, bytes), to);
            }
        }
    }
}

/// An ordinary store first reads the line it overwrites; these do not, which halves the traffic.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn stream(target: &mut [u8], source: &[u8]) {
    use std::arch::x86_64::{__m128i, _mm_loadu_si128, _mm_stream_si128};

    let before = target.as_ptr().align_offset(64).min(target.len());
    let end = before + (target.len() - before) / 64 * 64;
    if before > 0 {
        target[..before].copy_from_slice(&source[..before]);
    }
    let lines = target[before..end].chunks_exact_mut(64).zip(source[before..end].chunks_exact(64));
    for (to, from) in lines {
        let (to, from) = (to.as_mut_ptr().cast::<__m128i>(), from.as_ptr().cast::<__m128i>());
        for quarter in 0..4 {
            // SAFETY: both chunks hold four vectors, and `to` is aligned to a cache line.
            unsafe { _mm_stream_si128(to.add(quarter), _mm_loadu_si128(from.add(quarter))) };
        }
    }
    if end < target.len() {
        target[end..].copy_from_slice(&source[end..]);
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn stream(target: &mut [u8], source: &[u8]) {
    target.copy_from_slice(source);
}

/// Makes this thread's streaming stores visible to the others.
pub fn publish_writes() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_sfence();
    }
}
