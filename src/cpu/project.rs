//! Projections. Wide images take a strip of columns at a time, and others one line at a time.

use bytemuck::{Pod, cast_slice};

use super::keys::{Coding, Key};
use super::memory::pixels;
use super::output::{Output, Store};
use super::sum::{Magnitudes, rounder};
use super::threads::{self, nth_range};
use super::{Cpu, TASK_PIXELS};
use crate::dtype::{DType, Pixel};
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::morphology::Extreme;
use crate::primitive::project::{Project, fixed_point_bits};
use crate::primitive::regions::power_of_two;

/// The most lines in a task, whose accumulators should stay in cache.
const STRIP: usize = 8192;
/// So many 16-bit pixels fit a 32-bit sum.
const SHORT_LINE: usize = 1 << 15;
/// Rows that are folded in at one time, so that accumulators are loaded and stored less often.
const ROWS: usize = 4;

impl Project for Cpu {
    fn project_rank(&self, image: &Image, rank: usize) -> Result<[Image; 2]> {
        with_key!(image.dtype, K => super::project_rank::project::<K>(image, rank))
    }

    fn project_extreme(&self, image: &Image, extreme: Extreme, dtype: DType) -> Result<Image> {
        with_key!(image.dtype, K => {
            let coding = Coding::<K>::new(image.dtype, extreme);
            project(image, dtype, |lines: Lines<K>, put| {
                let mut best = vec![K::LOWEST; lines.count];
                lines.fold(&mut best, |_| (), #[inline(always)] move |best, bits, ()| coding.key(bits).max(best));
                put(coding.decode(&mut best), image.dtype);
            })
        })
    }

    fn project_sum(&self, image: &Image, divisor: f32, dtype: DType) -> Result<Image> {
        if image.dtype == DType::F32 {
            return project(image, dtype, |lines, put| {
                put(cast_slice(&float_sums(&lines, divisor)), DType::F32)
            });
        }
        with_integer!(image.dtype, T => project(image, dtype, |lines: Lines<T>, put| {
            if size_of::<T>() < 4 && lines.length <= SHORT_LINE {
                let mut sums = vec![0; lines.count];
                lines.fold(&mut sums, |_| (), #[inline(always)] |sum, pixel, ()| sum + pixel.to_i64() as i32);
                return put_sums(&sums, divisor, dtype, put);
            }
            let mut sums = vec![0; lines.count];
            lines.fold(&mut sums, |_| (), #[inline(always)] |sum, pixel, ()| sum + pixel.to_i64());
            put_sums(&sums, divisor, dtype, put);
        }))
    }
}

fn put_sums<S: Copy + Into<i64>>(
    sums: &[S],
    divisor: f32,
    dtype: DType,
    put: &mut dyn FnMut(&[u8], DType),
) {
    let dtype = if dtype.is_wide_integer() && divisor == 1.0 { dtype } else { DType::F32 };
    let mut results = vec![0u32; sums.len()];
    vectorized!(_ => for (result, &sum) in results.iter_mut().zip(sums) {
        *result = match dtype {
            DType::U32 => u32::from_i64(sum.into()),
            DType::I32 => i32::from_i64(sum.into()) as u32,
            _ => (sum.into() as f32 / divisor).to_bits(),
        };
    });
    put(cast_slice(&results), dtype);
}

/// `count` lines of `length` pixels. They follow each other if `stride` is 1, else lie side by side.
struct Lines<'a, T> {
    pixels: &'a [T],
    count: usize,
    length: usize,
    stride: usize,
}

impl<T: Copy> Lines<'_, T> {
    /// Folds each line into its accumulator, with a setting for each line.
    fn fold<A: Copy, S: Copy>(
        &self,
        all: &mut [A],
        setting: impl Fn(usize) -> S,
        step: impl Fn(A, T, S) -> A + Copy,
    ) {
        let settings: Vec<S> = (0..self.count).map(setting).collect();
        if self.stride == 1 {
            let lines = self.pixels.chunks_exact(self.length).zip(&settings);
            return vectorized!(_ => for (result, (line, &setting)) in all.iter_mut().zip(lines) {
                let (mut so_far, step) = (*result, step);
                for &pixel in line {
                    so_far = step(so_far, pixel, setting);
                }
                *result = so_far;
            });
        }
        vectorized!(_ => {
            for first in (0..self.length - self.length % ROWS).step_by(ROWS) {
                fold_rows::<_, _, _, ROWS>(all, self.rows(first), &settings, step);
            }
            for row in self.length - self.length % ROWS..self.length {
                fold_rows::<_, _, _, 1>(all, self.rows(row), &settings, step);
            }
        });
    }

    /// Of lines that lie side by side.
    #[inline(always)]
    fn rows<const N: usize>(&self, first: usize) -> [&[T]; N] {
        std::array::from_fn(|row| &self.pixels[(first + row) * self.stride..][..self.count])
    }
}

/// As a function of its own, it tells the compiler that its slices do not overlap.
#[inline(always)]
fn fold_rows<A: Copy, T: Copy, S: Copy, const N: usize>(
    all: &mut [A],
    rows: [&[T]; N],
    settings: &[S],
    step: impl Fn(A, T, S) -> A,
) {
    assert!(rows.iter().all(|row| row.len() == all.len()));
    for (line, (so_far, &setting)) in all.iter_mut().zip(settings).enumerate() {
        for row in rows {
            // SAFETY: by the assertion above.
            *so_far = step(*so_far, unsafe { *row.get_unchecked(line) }, setting);
        }
    }
}

fn project<T: Pod + Sync>(
    image: &Image,
    dtype: DType,
    reduce: impl Fn(Lines<T>, &mut dyn FnMut(&[u8], DType)) + Sync,
) -> Result<Image> {
    let Shape { depth, height: length, width: stride } = image.shape;
    let output = Output::new(dtype, Shape { height: 1, ..image.shape })?;
    let threads = threads::count_for(image.shape.pixels());
    let (planes, lines, at_once) = match stride {
        1 => (1, depth, (TASK_PIXELS / length).clamp(1, STRIP)),
        _ => (
            depth,
            stride,
            stride.div_ceil(threads.div_ceil(depth)).next_multiple_of(64).min(STRIP),
        ),
    };
    let strips = lines.div_ceil(at_once);
    threads::for_each(
        threads,
        planes * strips,
        || Store::new(&output, at_once),
        |store, task| {
            let (plane, chosen) = (task / strips, nth_range(task % strips, at_once, lines));
            let first = if stride == 1 {
                chosen.start * length
            } else {
                plane * length * stride + chosen.start
            };
            let lines =
                Lines { pixels: &pixels(image)[first..], count: chosen.len(), length, stride };
            // SAFETY: each task has lines of its own.
            reduce(lines, &mut |values, from| unsafe {
                store.put(plane * stride + chosen.start, values, from)
            });
        },
    );
    Ok(output.finish())
}

/// Doubles add a line exactly unless its magnitudes lie far apart, so most take only one pass.
fn float_sums(lines: &Lines<f32>, divisor: f32) -> Vec<f32> {
    if lines.stride == 1 {
        return fixed_point_sums(lines, divisor);
    }
    let mut sums = vec![0.0; lines.count];
    let mut largest = vec![Magnitudes::NONE.largest; lines.count];
    let mut below_smallest = vec![Magnitudes::NONE.below_smallest; lines.count];
    let (mut results, whole) = (vec![0.0; lines.count], lines.length - lines.length % ROWS);
    let spare_bits = lines.length.next_power_of_two().ilog2() as i32;
    let bits = fixed_point_bits(lines.length).min(f64::MANTISSA_DIGITS as i32 - spare_bits);
    vectorized!(_ => {
        for first in (0..whole).step_by(ROWS) {
            add_rows::<ROWS>(&mut sums, &mut largest, &mut below_smallest, lines.rows(first));
        }
        for row in whole..lines.length {
            add_rows::<1>(&mut sums, &mut largest, &mut below_smallest, lines.rows(row));
        }
        for (line, result) in results.iter_mut().enumerate() {
            let magnitudes = Magnitudes { largest: largest[line], below_smallest: below_smallest[line] };
            let unit = unit_of(magnitudes.largest, lines.length);
            let sum = scaled((sums[line] * power_of_two(-unit)) as f32, divisor, unit);
            *result = if magnitudes.fit(bits) { sum } else { f32::NAN };
        }
    });
    let mut first = 0;
    let is_inexact = |part: &[f32]| part.iter().fold(false, |any, sum| any | sum.is_nan());
    let parts: Vec<_> = results.chunks(64).map(is_inexact).collect();
    for alike in parts.chunk_by(|a, b| a == b) {
        let count = (64 * alike.len()).min(lines.count - first);
        if alike[0] {
            let some = Lines { pixels: &lines.pixels[first..], count, ..*lines };
            results[first..][..count].copy_from_slice(&fixed_point_sums(&some, divisor));
        }
        first += count;
    }
    results
}

#[inline(always)]
fn add_rows<const N: usize>(
    sums: &mut [f64],
    largest: &mut [u32],
    below_smallest: &mut [u32],
    rows: [&[f32]; N],
) {
    assert!(rows.iter().all(|row| row.len() == sums.len()));
    for (line, (sum, (largest, below))) in
        sums.iter_mut().zip(largest.iter_mut().zip(below_smallest)).enumerate()
    {
        let mut magnitudes = Magnitudes { largest: *largest, below_smallest: *below };
        for row in rows {
            // SAFETY: by the assertion above.
            let value = unsafe { *row.get_unchecked(line) };
            (*sum, magnitudes) = (*sum + f64::from(value), magnitudes.include(value));
        }
        (*largest, *below) = (magnitudes.largest, magnitudes.below_smallest);
    }
}

/// The power of two that one unit of a line's fixed point stands for.
#[inline(always)]
fn unit_of(largest: u32, length: usize) -> i32 {
    (largest >> 23) as i32 - 126 - fixed_point_bits(length)
}

#[inline(always)]
fn scaled(units: f32, divisor: f32, unit: i32) -> f32 {
    (f64::from(units / divisor) * power_of_two(unit)) as f32
}

fn fixed_point_sums(lines: &Lines<f32>, divisor: f32) -> Vec<f32> {
    let mut largest = vec![0; lines.count];
    lines.fold(
        &mut largest,
        |_| (),
        #[inline(always)]
        |top, value, ()| value.abs().to_bits().max(top),
    );
    let unit = |line: usize| unit_of(largest[line], lines.length);
    let rounder = |line| rounder(unit(line));
    let mut sums = vec![0u64; lines.count];
    lines.fold(
        &mut sums,
        rounder,
        #[inline(always)]
        |sum, value, rounder| sum.wrapping_add((f64::from(value) + rounder).to_bits()),
    );
    let mut special = vec![0.0; lines.count];
    if largest.iter().any(|&top| !f32::from_bits(top).is_finite()) {
        lines.fold(
            &mut special,
            |_| (),
            |sum, value, ()| if value.is_finite() { sum } else { sum + value },
        );
    }
    let result = |line: usize| {
        let units =
            sums[line].wrapping_sub(rounder(line).to_bits().wrapping_mul(lines.length as u64));
        let sum = scaled(units as i64 as f32, divisor, unit(line));
        if special[line] == 0.0 { sum } else { special[line] }
    };
    (0..lines.count).map(result).collect()
}
