//! Reading a foreign array of any layout into a contiguous image.

use std::ops::Range;

use bytemuck::Pod;

use super::memory::pixels;
use super::output::Output;
use super::{TASK_PIXELS, layout, threads};
use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::image::{Image, Shape};
use crate::primitive::layout::{Axis, Walk};

/// Tiles of this many rows and columns reuse cache lines when the array is transposed.
const TILE: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Pixel(DType),
    F64,
    I64,
    U64,
}

pub struct Strided {
    pub start: *const u8,
    pub lengths: Vec<usize>,
    /// In bytes; they may be negative, zero, or leave elements unaligned.
    pub strides: Vec<isize>,
    pub element: Element,
    pub byte_swapped: bool,
}

// SAFETY: the array is only read.
unsafe impl Sync for Strided {}

impl Strided {
    /// Floats become float32, and 64-bit integers the 32-bit type that holds them all.
    ///
    /// # Safety
    /// Every element that the lengths and strides describe must be readable.
    pub unsafe fn gather(&self) -> Result<Image> {
        if let Element::Pixel(dtype) = self.element
            && let Some(walk) = self.as_walk(dtype)
        {
            let output = Output::new(dtype, Shape::from_lengths(&self.lengths)?)?;
            // SAFETY: the walk visits the array's elements, and the new output's pixels.
            unsafe { layout::copy(self.start, output.as_ptr().cast_mut(), dtype, &walk) };
            return Ok(output.finish());
        }
        // SAFETY: the caller's promise; each arm reads elements of their own size.
        unsafe {
            match self.element {
                // Some libraries write True as 255.
                Element::Pixel(DType::Bool) => {
                    self.plain(DType::Bool, |[byte]| u8::from(byte != 0))
                }
                Element::Pixel(dtype) if dtype.size() == 1 => self.plain(dtype, u8::from_ne_bytes),
                Element::Pixel(dtype) if dtype.size() == 2 => self.plain(dtype, u16::from_ne_bytes),
                Element::Pixel(dtype) => self.plain(dtype, u32::from_ne_bytes),
                Element::F64 => self.plain(DType::F32, |bytes| f64::from_ne_bytes(bytes) as f32),
                Element::I64 => self.narrowed(DType::I32, i64::from_ne_bytes),
                Element::U64 => self.narrowed(DType::U32, u64::from_ne_bytes),
            }
        }
    }

    /// If the elements need only be moved, as for a slice or a transpose.
    fn as_walk(&self, dtype: DType) -> Option<Walk> {
        let size = dtype.size();
        let is_aligned = self.start.addr().is_multiple_of(size)
            && self.strides.iter().all(|stride| stride.unsigned_abs().is_multiple_of(size));
        let axis = |n: usize| Axis {
            length: self.lengths[n],
            from: self.strides[n] / size as isize,
            to: self.lengths[n + 1..].iter().product::<usize>() as isize,
        };
        let only_moves = dtype != DType::Bool && !self.byte_swapped && is_aligned;
        (only_moves && !self.lengths.contains(&0))
            .then(|| Walk::new(0, 0, (0..self.lengths.len()).map(axis)))
    }

    /// # Safety
    /// As for [`Self::visit`].
    unsafe fn plain<const SIZE: usize, T: Pod>(
        &self,
        dtype: DType,
        decode: impl Fn([u8; SIZE]) -> T + Sync,
    ) -> Result<Image> {
        // SAFETY: the caller's promise.
        Ok(unsafe { self.visit(dtype, (), |(), bytes| decode(bytes)) }?.0)
    }

    /// # Safety
    /// As for [`Self::visit`].
    unsafe fn narrowed<Wide: Pod + Ord + Into<i128> + Send + Sync>(
        &self,
        preferred: DType,
        decode: impl Fn([u8; 8]) -> Wide + Sync,
    ) -> Result<Image> {
        let keep_low_half = |(min, max): &mut (Wide, Wide), bytes| {
            let value = decode(bytes);
            (*min, *max) = (value.min(*min), value.max(*max));
            value.into() as u32
        };
        // SAFETY: the caller's promise.
        let (mut image, ranges) =
            unsafe { self.visit(preferred, (Wide::zeroed(), Wide::zeroed()), keep_low_half) }?;
        let (min, max) =
            ranges.into_iter().fold((0, 0), |(low, high): (i128, i128), (min, max)| {
                (low.min(min.into()), high.max(max.into()))
            });
        if i32::try_from(min).is_ok() && i32::try_from(max).is_ok() {
            return Ok(image);
        }
        if min >= 0 && u32::try_from(max).is_ok() {
            image.dtype = DType::U32;
            return Ok(image);
        }
        let culprit = if i32::try_from(min).is_err() { min } else { max };
        Err(Error::Argument(format!(
            "the image's values fit neither int32 nor uint32: it holds {culprit}. Renumber them, \
             or convert them with astype('float32') if rounding is acceptable."
        )))
    }

    /// Decodes every element, with a state per thread.
    ///
    /// # Safety
    /// `SIZE` bytes must be readable at every element.
    unsafe fn visit<const SIZE: usize, T: Pod, State: Copy + Send + Sync>(
        &self,
        dtype: DType,
        first_state: State,
        decode: impl Fn(&mut State, [u8; SIZE]) -> T + Sync,
    ) -> Result<(Image, Vec<State>)> {
        let shape = Shape::from_lengths(&self.lengths)?;
        let output = Output::new(dtype, shape)?;
        let (width, step) = (shape.width, self.strides.last().copied().unwrap_or(0));
        let columns_at_once = if step.unsigned_abs() > 64 { TILE } else { width.max(1) };
        let band = TASK_PIXELS.div_ceil(width.max(1)).max(TILE);
        let bands = if width == 0 { 0 } else { shape.rows().div_ceil(band) };
        let read = |state: &mut State, row: usize, columns: Range<usize>| {
            // SAFETY: each band of rows is given to one thread.
            let target = unsafe { output.part::<T>(row * width + columns.start, columns.len()) };
            let first = self.row_start(row).wrapping_offset(columns.start as isize * step);
            // SAFETY: the caller's promise. Constant arguments let the compiler vectorise.
            vectorized!(_ => unsafe {
                match (step == SIZE as isize, self.byte_swapped) {
                    (true, false) => decode_row(first, SIZE as isize, false, target, state, &decode),
                    (true, true) => decode_row(first, SIZE as isize, true, target, state, &decode),
                    (false, swapped) => decode_row(first, step, swapped, target, state, &decode),
                }
            });
        };
        let threads = threads::count_for(shape.pixels());
        let states = threads::for_each(
            threads,
            bands,
            || first_state,
            |state, task| {
                for tile in 0..width.div_ceil(columns_at_once) {
                    for row in threads::nth_range(task, band, shape.rows()) {
                        read(state, row, threads::nth_range(tile, columns_at_once, width));
                    }
                }
            },
        );
        Ok((output.finish(), states))
    }

    fn row_start(&self, mut row: usize) -> *const u8 {
        let mut start = self.start;
        for (&length, &stride) in self.lengths.iter().zip(&self.strides).rev().skip(1) {
            start = start.wrapping_offset((row % length) as isize * stride);
            row /= length;
        }
        start
    }
}

/// # Safety
/// `SIZE` bytes must be readable at each step.
#[inline(always)]
unsafe fn decode_row<const SIZE: usize, T, State: Copy>(
    first: *const u8,
    step: isize,
    is_swapped: bool,
    target: &mut [T],
    state: &mut State,
    decode: &impl Fn(&mut State, [u8; SIZE]) -> T,
) {
    let mut own = *state;
    for (column, pixel) in target.iter_mut().enumerate() {
        // SAFETY: the caller's promise; byte arrays need no alignment.
        let mut bytes = unsafe { *first.offset(column as isize * step).cast::<[u8; SIZE]>() };
        if is_swapped {
            bytes.reverse();
        }
        *pixel = decode(&mut own, bytes);
    }
    *state = own;
}

/// Whether red, green and blue are equal throughout an image whose last axis holds them.
pub fn is_grey(colours: &Image) -> bool {
    let size = colours.dtype.size();
    colours.shape.width >= 3
        && pixels::<u8>(colours)
            .chunks_exact(colours.shape.width * size)
            .all(|colour| colour[..2 * size] == colour[size..3 * size])
}
