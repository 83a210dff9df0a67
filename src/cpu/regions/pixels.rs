//! Visiting the pixels of runs.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use crate::cpu::memory::pixels;
use crate::cpu::simd::prefetch_near;
use crate::dtype::{DType, Pixel};
use crate::image::{Image, Shape};
use crate::primitive::reduce::{from_order_key, order_key};
use crate::primitive::regions::{
    Farthest, KeyRange, LabelRun, Row, RunSums, in_units, square_shift,
};

/// How many runs ahead the pixels are asked for.
const AHEAD: usize = 16;

/// Gives each run with the pixels from its first to the end of the image.
#[inline(always)]
pub fn for_pixels<T: Pixel>(
    image: &Image,
    runs: &[LabelRun],
    mut visit: impl FnMut(LabelRun, &[T]),
) {
    let (values, shape) = (pixels::<T>(image), image.shape);
    for (index, &run) in runs.iter().enumerate() {
        if let Some(later) = runs.get(index + AHEAD) {
            let first = values.as_ptr().wrapping_add(later.start(shape));
            prefetch_near(first.addr());
            prefetch_near(first.wrapping_add(later.length as usize - 1).addr());
        }
        visit(run, &values[run.start(shape)..]);
    }
}

pub fn for_sums<T: Pixel>(
    image: &Image,
    runs: &[LabelRun],
    mut visit: impl FnMut(LabelRun, RunSums),
) {
    let dtype = image.dtype;
    vectorized!(simd => for_pixels::<T>(image, runs, #[inline(always)] |run, rest| {
        let length = run.length as usize;
        visit(run, match rest.get(..length.next_multiple_of(16)) {
            Some(padded) if size_of::<T>() < 4 => narrow_sums(simd, padded, length, dtype),
            _ => sums(&rest[..length], key_range(simd, rest, length, dtype), dtype),
        });
    }))
}

pub fn add_float_ranges(image: &Image, runs: &[LabelRun], rows: &mut [KeyRange]) {
    vectorized!(simd => for_pixels::<f32>(image, runs, #[inline(always)] |run, rest| {
        let keys = key_range(simd, rest, run.length as usize, DType::F32);
        rows[run.label as usize].add(KeyRange::new(keys));
    }))
}

/// The smallest and largest order key of the first `length` values.
#[inline(always)]
fn key_range<S: Simd, T: Pixel>(simd: S, values: &[T], length: usize, dtype: DType) -> [u32; 2] {
    let Some(padded) = values.get(..length.next_multiple_of(16)) else {
        let keys = values[..length].iter().map(|&value| order_key(value, dtype));
        return keys.fold([u32::MAX, 0], |[low, high], key| [low.min(key), high.max(key)]);
    };
    let (mut low, mut high) = (u32x16::splat(simd, u32::MAX), u32x16::splat(simd, 0));
    let mut places = u32x16::from_fn(simd, |lane| lane as u32);
    for part in padded.as_chunks::<16>().0 {
        let keys = u32x16::from_fn(
            simd,
            #[inline(always)]
            |lane| order_key(part[lane], dtype),
        );
        let counts = places.simd_lt(length as u32);
        (low, high) = (counts.select(low.min(keys), low), counts.select(high.max(keys), high));
        places += 16;
    }
    [low.reduce_min(), high.reduce_max()]
}

/// As [`sums`], for pixels of up to 16 bits. `values` goes on after the run, to a multiple of 16.
#[inline(always)]
fn narrow_sums<S: Simd, T: Pixel>(simd: S, values: &[T], length: usize, dtype: DType) -> RunSums {
    // Keys differ from the pixels by a constant. As excesses over the type's lowest value, 256 pixels
    // times their places just fit 32 bits.
    let lowest = T::from_i64(i64::MIN);
    let zero = u32x16::splat(simd, 0);
    let (mut low, mut high, mut places) =
        (zero + u32::MAX, zero, u32x16::from_fn(simd, |lane| lane as u32));
    let (mut sum, mut moment, mut squares) = (zero, zero, [zero; 2]);
    for part in values.as_chunks::<16>().0 {
        let excess = u32x16::from_fn(
            simd,
            #[inline(always)]
            |lane| (part[lane].to_i64() - lowest.to_i64()) as u32,
        );
        let counts = places.simd_lt(length as u32);
        low = counts.select(low.min(excess), low);
        let excess = counts.select(excess, zero);
        let square = excess * excess;
        (high, sum, moment) = (high.max(excess), sum + excess, moment + excess * places);
        (squares, places) =
            ([squares[0] + (square & 0xffff), squares[1] + (square >> 16)], places + 16);
    }
    let total = |lanes: u32x16<S>| i64::from(lanes.reduce_sum());
    let (low, high, count) = (low.reduce_min(), high.reduce_max(), length as i64);
    let (sum, least) = (total(sum), i64::from(low));
    let squares = total(squares[0]) + (total(squares[1]) << 16) - least * (2 * sum - count * least);
    RunSums {
        keys: [low, high].map(|excess| order_key(lowest, dtype) + excess),
        sum: sum + count * lowest.to_i64(),
        moment: total(moment) + count * (count - 1) / 2 * lowest.to_i64(),
        squares: squares as u64,
    }
}

#[inline(always)]
fn sums<T: Pixel>(values: &[T], keys: [u32; 2], dtype: DType) -> RunSums {
    let mut sums = RunSums { keys, ..RunSums::default() };
    let Some(exponent) = KeyRange::new(keys).unit(dtype) else { return sums };
    let units =
        |value: T| if T::IS_FLOAT { in_units(value.to_f32(), exponent) } else { value.to_i64() };
    let [least, most] = keys.map(|key| match from_order_key(key, dtype) {
        value if T::IS_FLOAT => in_units(value as f32, exponent),
        value => value as i64,
    });
    let shift = square_shift(most.abs_diff(least));
    // Wrapping, in case another thread changes the image between the two passes.
    for (place, &value) in values.iter().enumerate() {
        let excess = units(value).wrapping_sub(least) as u64 >> shift;
        sums.sum = sums.sum.wrapping_add(units(value));
        sums.moment = sums.moment.wrapping_add(units(value).wrapping_mul(place as i64));
        sums.squares = sums.squares.wrapping_add(excess.wrapping_mul(excess));
    }
    sums
}

/// The square of a run's distance from a centre, across x.
#[inline(always)]
fn square_across(run: LabelRun, shape: Shape, centre: [f32; 3]) -> f32 {
    let [_, y, z] = run.corner(shape);
    let (dy, dz) = (y as f32 - centre[1], z as f32 - centre[2]);
    dy * dy + dz * dz
}

#[inline(always)]
pub fn farthest(run: LabelRun, shape: Shape, centre: [f32; 3]) -> Farthest {
    let across = square_across(run, shape, centre);
    let square = |x: u32| (x as f32 - centre[0]).mul_add(x as f32 - centre[0], across);
    Farthest(square(run.x).max(square(run.x + run.length - 1)).sqrt().abs().to_bits())
}

/// In the order of the pixels.
#[inline(always)]
pub fn distance_sum<S: Simd>(simd: S, run: LabelRun, shape: Shape, centre: [f32; 3]) -> f32 {
    let lanes = u32x16::from_fn(simd, |lane| lane as u32);
    let (across, x) = (square_across(run, shape, centre), centre[0]);
    let mut sum = 0.0;
    for first in (0..run.length).step_by(16) {
        let dx = (lanes + (run.x + first)).bitcast::<i32x16<S>>().to_float::<f32x16<S>>() - x;
        let lengths = dx.mul_add_precise(dx, across).sqrt();
        let lengths: [f32; 16] =
            lanes.simd_lt(run.length - first).select(lengths, f32x16::splat(simd, 0.0)).into();
        for length in lengths {
            sum += length;
        }
    }
    sum
}
