//! Order keys: signed integers of a pixel's size that sort as pixels do, with NaN above all else.
//!
//! Keys can also sort in reverse, so the largest key serves for a minimum as for a maximum.

use std::ops::{BitXor, Not};

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;

use crate::dtype::{DType, Pixel};
use crate::primitive::morphology::Extreme;

pub trait Key:
    Pixel + Ord + Not<Output = Self> + BitXor<Output = Self> + fearless_simd::SimdIntElement
{
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    const LOWEST: Self;
    const HIGHEST: Self;

    /// Keeps the low bits.
    fn wrapped(value: i32) -> Self;

    #[inline(always)]
    fn widened(self) -> i32 {
        self.to_i64() as i32
    }
}

/// A vector of 16 bytes.
pub type Block<S, K> = <<K as Key>::Vector<S> as SimdBase<S>>::Block;

macro_rules! keys {
    ($($type:ty: $vector:ident),+) => {$(
        impl Key for $type {
            type Vector<S: Simd> = S::$vector;
            const LOWEST: Self = Self::MIN;
            const HIGHEST: Self = Self::MAX;

            #[inline(always)]
            fn wrapped(value: i32) -> Self {
                value as Self
            }
        }
    )+};
}

keys!(i8: i8s, i16: i16s, i32: i32s);

/// As `with_pixel`, with the type of the pixels' keys.
macro_rules! with_key {
    ($dtype:expr, $K:ident => $body:expr) => {
        with_pixel!(@match $dtype, $K, $body,
            Bool | U8 | I8 = i8, U16 | I16 = i16, U32 | I32 | F32 = i32)
    };
}

#[derive(Clone, Copy)]
pub struct Coding<K> {
    flip: K,
    is_float: bool,
}

impl<K: Key> Coding<K> {
    /// In which `extreme` has the largest key.
    pub fn new(dtype: DType, extreme: Extreme) -> Self {
        let is_float = dtype == DType::F32;
        let flip = if is_float || dtype.is_signed_integer() { K::wrapped(0) } else { K::LOWEST };
        Self { flip: if extreme == Extreme::Minimum { !flip } else { flip }, is_float }
    }

    #[inline(always)]
    pub fn is_float(self) -> bool {
        size_of::<K>() == 4 && self.is_float
    }

    #[inline(always)]
    pub fn key(self, bits: K) -> K {
        match self.is_float() {
            true if bits.widened() & i32::MAX > 0x7f80_0000 => K::HIGHEST,
            true => unfolded(bits) ^ self.flip,
            false => bits ^ self.flip,
        }
    }

    #[inline(always)]
    pub fn bits(self, key: K) -> K {
        if self.is_float() { unfolded(key ^ self.flip) } else { key ^ self.flip }
    }

    pub fn encode(self, pixels: &[u8], keys: &mut [K]) {
        let pixels: &[K] = cast_slice(pixels);
        vectorized!(_ => for (key, &bits) in keys.iter_mut().zip(pixels) {
            *key = self.key(bits);
        });
    }

    /// Turns keys back into pixels, where they lie.
    pub fn decode(self, keys: &mut [K]) -> &mut [u8] {
        vectorized!(_ => for key in keys.iter_mut() {
            *key = self.bits(*key);
        });
        cast_slice_mut(keys)
    }

    /// The same pixels' keys in the opposite order.
    pub fn reverse(self, keys: &[K], reversed: &mut [K]) {
        vectorized!(_ => for (to, &key) in reversed.iter_mut().zip(keys) {
            *to = if self.is_float() && key == K::HIGHEST { key } else { !key };
        });
    }
}

/// The bits of negative floats grow as their values fall; this undoes that, and is its own inverse.
#[inline(always)]
fn unfolded<K: Key>(bits: K) -> K {
    bits ^ K::wrapped(bits.widened() >> 31 & i32::MAX)
}

/// Fills `result` with the largest of the keys that follow each pointer.
///
/// # Safety
/// As many keys as `result` holds, a multiple of [`super::simd::BLOCK_BYTES`], must be readable at
/// each of the pointers, of which there is at least one.
pub unsafe fn largest<K: Key>(sources: &[*const K], result: &mut [K]) {
    #[inline(always)]
    unsafe fn run<S: Simd, K: Key>(simd: S, sources: &[*const K], result: &mut [K]) {
        let lanes = K::Vector::<S>::LEN;
        for (index, block) in result.chunks_exact_mut(4 * lanes).enumerate() {
            let read = |source: *const K| -> [K::Vector<S>; 4] {
                // SAFETY: the caller's promise.
                unsafe { super::simd::load_four(simd, source.add(4 * lanes * index)) }
            };
            let mut best = read(sources[0]);
            for &source in &sources[1..] {
                for (best, other) in best.iter_mut().zip(read(source)) {
                    *best = (*best).max(other);
                }
            }
            super::simd::store_all(&best, block);
        }
    }
    // SAFETY: the caller's promise.
    vectorized!(simd => unsafe { run(simd, sources, result) });
}
