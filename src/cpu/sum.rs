//! Exact sums.

use std::ops::Range;

use bytemuck::cast_slice;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u64x8};

use super::memory::pixels;
use super::simd::prefetch;
use super::{TASK_PIXELS, threads};
use crate::dtype::{DType, Pixel};
use crate::image::Image;
use crate::primitive::reduce::{ExactSum, LOWEST_EXPONENT, Sum};
use crate::primitive::regions::power_of_two;

/// 2¹⁰ counts of `SLICE_BITS` each fit a 64-bit sum.
const BLOCK: usize = 1 << 10;
const SLICE_BITS: i32 = 50;
/// So many 16-bit pixels, or squares of 8-bit ones, fit a 32-bit sum.
const SHORT_BLOCK: usize = 1 << 15;

/// The exact sum of the blocks of pixels that one thread has seen.
pub struct Adder {
    dtype: DType,
    integer: i128,
    float: ExactSum,
}

impl Adder {
    pub fn new(dtype: DType) -> Self {
        Self { dtype, integer: 0, float: ExactSum::default() }
    }

    /// With `prefetches`, the pixels that follow in memory come next.
    pub fn add(&mut self, pixels: &[u8], prefetches: bool) {
        match self.dtype {
            DType::F32 => vectorized!(simd => for block in cast_slice(pixels).chunks(BLOCK) {
                add_floats(simd, &mut self.float, block, prefetches);
            }),
            dtype => {
                self.integer += with_integer!(dtype, T => integer_sum::<T>(cast_slice(pixels)))
            }
        }
    }

    pub fn total(dtype: DType, adders: impl Iterator<Item = Self>) -> Sum {
        match dtype {
            DType::F32 => Sum::Float(
                adders.map(|adder| adder.float).fold(ExactSum::default(), ExactSum::merge).into(),
            ),
            _ => Sum::Integer(adders.map(|adder| adder.integer).sum()),
        }
    }
}

pub fn sum(image: &Image) -> Sum {
    let (bytes, dtype) = (pixels::<u8>(image), image.dtype);
    let add = |adder: &mut Adder, task: Range<usize>| {
        adder.add(&bytes[task.start * dtype.size()..task.end * dtype.size()], true);
    };
    let adders =
        threads::for_each_range(image.shape.pixels(), TASK_PIXELS, || Adder::new(dtype), add);
    Adder::total(dtype, adders.into_iter())
}

fn integer_sum<T: Pixel>(values: &[T]) -> i128 {
    let mut total = 0;
    vectorized!(_ => for block in values.chunks(SHORT_BLOCK) {
        let (mut short, mut long) = (0, 0);
        for value in block {
            match size_of::<T>() {
                4 => long += value.to_i64(),
                _ => short += value.to_i64() as i32,
            }
        }
        total += i128::from(long + i64::from(short));
    });
    total
}

/// Of 8- and 16-bit pixels.
pub fn sum_and_squares(image: &Image) -> Option<[i128; 2]> {
    fn of<T: Pixel>(values: &[T]) -> [i128; 2] {
        let add = |totals: &mut [i128; 2], task| {
            vectorized!(_ => {
                let (mut sum, mut short, mut long) = (0, 0, 0);
                for value in &values[task] as &[T] {
                    let value = value.to_i64() as i32;
                    sum += value;
                    match size_of::<T>() {
                        1 => short += value * value,
                        _ => long += i64::from(value) * i64::from(value),
                    }
                }
                *totals = [totals[0] + i128::from(sum), totals[1] + i128::from(long + i64::from(short))];
            });
        };
        let parts = threads::for_each_range(values.len(), SHORT_BLOCK, || [0; 2], add);
        [0, 1].map(|power| parts.iter().map(|part| part[power]).sum())
    }
    (image.dtype.size() < 4).then(|| with_integer!(image.dtype, T => of::<T>(pixels(image))))
}

/// The largest magnitude of some floats, and the smallest but for 0, as their bits.
#[derive(Clone, Copy)]
pub struct Magnitudes {
    pub largest: u32,
    /// One less, which takes 0 out of the way.
    pub below_smallest: u32,
}

impl Magnitudes {
    pub const NONE: Self = Self { largest: 0, below_smallest: u32::MAX };

    #[inline(always)]
    pub fn include(self, value: f32) -> Self {
        let bits = value.abs().to_bits();
        Self {
            largest: self.largest.max(bits),
            below_smallest: self.below_smallest.min(bits.wrapping_sub(1)),
        }
    }

    /// Whether all are finite, and are multiples of 2^-`bits` of the power of two above the largest.
    #[inline(always)]
    pub fn fit(self, bits: i32) -> bool {
        let span = (self.largest >> 23) as i32 - (self.below_smallest >> 23) as i32;
        (self.largest < f32::INFINITY.to_bits()) & (span + f32::MANTISSA_DIGITS as i32 <= bits)
    }
}

#[inline(always)]
fn add_floats<S: Simd>(simd: S, sum: &mut ExactSum, block: &[f32], prefetches: bool) {
    let mut magnitudes = Magnitudes::NONE;
    for &value in block {
        magnitudes = magnitudes.include(value);
    }
    if !magnitudes.fit(SLICE_BITS) {
        return add_in_slices(sum, block, magnitudes.largest);
    }
    let exponent = ((magnitudes.largest >> 23) as i32 - 126 - SLICE_BITS).max(LOWEST_EXPONENT);
    let (rounder, mut counts) = (rounder(exponent), u64x8::splat(simd, 0));
    let (lines, rest) = block.as_chunks::<16>();
    for line in lines {
        // Memory would be idle during this second look at the block.
        prefetch(line.as_ptr().addr() + usize::from(prefetches) * 4 * BLOCK);
        let (low, high) = f32x16::from_slice(simd, line).widen();
        counts += (low + rounder).to_bits() + (high + rounder).to_bits();
    }
    let mut count = counts.as_slice().iter().fold(0, |all, &count| count.wrapping_add(all));
    for &value in rest {
        count = count.wrapping_add((f64::from(value) + rounder).to_bits());
    }
    sum.add(
        count.wrapping_sub(rounder.to_bits().wrapping_mul(block.len() as u64)) as i64,
        exponent,
    );
}

/// Adding this rounds to a multiple of 2^`exponent`, and leaves the multiple in the low bits.
#[inline(always)]
pub fn rounder(exponent: i32) -> f64 {
    1.5 * power_of_two(exponent + 52)
}

/// Cuts the values into fixed-point slices, from the largest exponent down, and adds each slice
/// as integers.
#[inline(always)]
fn add_in_slices(sum: &mut ExactSum, block: &[f32], largest: u32) {
    if !f32::from_bits(largest).is_finite() {
        // The finite values no longer matter.
        let non_finite = block.iter().filter(|value| !value.is_finite());
        return sum.add_non_finite(non_finite.sum());
    }
    let mut remainders = [0.0; BLOCK];
    for (remainder, &value) in remainders.iter_mut().zip(block) {
        *remainder = value.into();
    }
    let mut exponent = (largest >> 23) as i32 - 126;
    loop {
        exponent = (exponent - SLICE_BITS).max(LOWEST_EXPONENT);
        let rounder = rounder(exponent);
        let (mut count, mut left_over) = (0i64, 0);
        for remainder in remainders.iter_mut() {
            let rounded = *remainder + rounder;
            count += rounded.to_bits() as i64 - rounder.to_bits() as i64;
            *remainder -= rounded - rounder;
            left_over |= remainder.abs().to_bits();
        }
        sum.add(count, exponent);
        if left_over == 0 {
            return;
        }
    }
}
