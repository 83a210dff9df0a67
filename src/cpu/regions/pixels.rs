//! Visiting the pixels of runs.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use crate::cpu::memory::pixels;
use crate::cpu::simd::prefetch_near;
use crate::dtype::{DType, Pixel};
use crate::image::{Image, Shape};
use crate::primitive::reduce::order_key;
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
    let key_of_zero = order_key(0, image.dtype);
    vectorized!(simd => for_pixels::<T>(image, runs, #[inline(always)] |run, rest| {
        let (length, mut spare) = (run.length as usize, None);
        let values = padded(rest, length, &mut spare);
        visit(run, match size_of::<T>() {
            4 => wide_sums(simd, values, length, key_of_zero),
            _ => narrow_sums(simd, values, length, key_of_zero),
        });
    }))
}

pub fn add_float_ranges(image: &Image, runs: &[LabelRun], rows: &mut [KeyRange]) {
    vectorized!(simd => for_pixels::<f32>(image, runs, #[inline(always)] |run, rest| {
        let (length, mut spare) = (run.length as usize, None);
        let keys = key_range(simd, padded(rest, length, &mut spare), length, 0);
        rows[run.label as usize].add(KeyRange::new(keys));
    }))
}

/// The first `length` values, and any others up to a multiple of 16.
#[inline(always)]
pub fn padded<'a, T: Pixel>(
    values: &'a [T],
    length: usize,
    spare: &'a mut Option<Vec<T>>,
) -> &'a [T] {
    let whole = length.next_multiple_of(16);
    if whole <= values.len() {
        &values[..whole]
    } else {
        spare.insert(padded_copy(&values[..length], whole))
    }
}

#[cold]
fn padded_copy<T: Pixel>(values: &[T], length: usize) -> Vec<T> {
    values.iter().copied().cycle().take(length).collect()
}

/// `key_of_zero` is that of an integer type.
#[inline(always)]
pub fn keys_of<S: Simd, T: Pixel>(simd: S, values: &[T; 16], key_of_zero: u32) -> u32x16<S> {
    u32x16::from_fn(
        simd,
        #[inline(always)]
        |lane| match T::IS_FLOAT {
            true => order_key(values[lane], DType::F32),
            false => values[lane].to_i64() as u32 ^ key_of_zero,
        },
    )
}

/// The smallest and largest order key of the first `length` of some [`padded`] values.
#[inline(always)]
fn key_range<S: Simd, T: Pixel>(
    simd: S,
    values: &[T],
    length: usize,
    key_of_zero: u32,
) -> [u32; 2] {
    let (mut low, mut high) = (u32x16::splat(simd, u32::MAX), u32x16::splat(simd, 0));
    let mut places = u32x16::from_fn(simd, |lane| lane as u32);
    for part in values.as_chunks::<16>().0 {
        let keys = keys_of(simd, part, key_of_zero);
        let counts = places.simd_lt(length as u32);
        (low, high) = (counts.select(low.min(keys), low), counts.select(high.max(keys), high));
        places += 16;
    }
    [low.reduce_min(), high.reduce_max()]
}

/// Of [`padded`] pixels of up to 16 bits.
#[inline(always)]
fn narrow_sums<S: Simd, T: Pixel>(
    simd: S,
    values: &[T],
    length: usize,
    key_of_zero: u32,
) -> RunSums {
    // Keys differ from the pixels by a constant. As excesses over the type's lowest value, 256 pixels
    // times their places just fit 32 bits.
    let lowest = T::from_i64(i64::MIN);
    let lowest_key = lowest.to_i64() as u32 ^ key_of_zero;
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
        keys: [lowest_key + low, lowest_key + high],
        sum: sum + count * lowest.to_i64(),
        moment: total(moment) + count * (count - 1) / 2 * lowest.to_i64(),
        squares: squares as u64,
    }
}

/// Of [`padded`] pixels of 32 bits.
#[inline(always)]
fn wide_sums<S: Simd, T: Pixel>(simd: S, values: &[T], length: usize, key_of_zero: u32) -> RunSums {
    const LANES: usize = 4;
    let keys @ [low, high] = key_range(simd, values, length, key_of_zero);
    let (mut exponent, zero) = (0, i64::from(key_of_zero));
    let (mut least, mut most) = (i64::from(low) - zero, i64::from(high) - zero);
    if T::IS_FLOAT {
        let range = KeyRange::new(keys);
        let Some(unit) = range.unit(DType::F32) else {
            return RunSums { keys, ..RunSums::default() };
        };
        let [low, high] = range.values(DType::F32);
        (exponent, least, most) = (unit, in_units(low as f32, unit), in_units(high as f32, unit));
    }
    let shift = square_shift(most.abs_diff(least));
    // Each lane's sum of its running sums weighs its pixels by their places, without a product.
    // Wrapping, in case another thread changes the image between the two passes.
    let (mut sums, mut running, mut squares) = ([0i64; LANES], [0i64; LANES], [0u64; LANES]);
    let parts = &values.as_chunks::<LANES>().0[..length.div_ceil(LANES)];
    for (index, part) in parts.iter().enumerate() {
        for lane in 0..LANES {
            let value = part[lane];
            let units =
                if T::IS_FLOAT { in_units(value.to_f32(), exponent) } else { value.to_i64() };
            let counts = -i64::from(((index * LANES + lane) as i64) < length as i64);
            let excess = units.wrapping_sub(least) & counts;
            let coarse = u64::from((excess as u64 >> shift) as u32);
            running[lane] = running[lane].wrapping_add(sums[lane]);
            sums[lane] = sums[lane].wrapping_add(excess);
            squares[lane] = squares[lane].wrapping_add(coarse * coarse);
        }
    }
    let (count, last_part) = (length as i64, (LANES * (parts.len() - 1)) as i64);
    let mut total =
        RunSums { keys, sum: count * least, moment: count * (count - 1) / 2 * least, squares: 0 };
    for lane in 0..LANES {
        let as_if_last = sums[lane].wrapping_mul(last_part + lane as i64);
        let moment = as_if_last.wrapping_sub(running[lane].wrapping_mul(LANES as i64));
        total.sum = total.sum.wrapping_add(sums[lane]);
        total.moment = total.moment.wrapping_add(moment);
        total.squares = total.squares.wrapping_add(squares[lane]);
    }
    total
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
