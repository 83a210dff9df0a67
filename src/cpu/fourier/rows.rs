//! Along x. Each lane takes a pair of rows, which are turned into it square by square.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;

use super::butterflies::Point;
use super::lanes;
use super::lines::{self, Parts, store};
use crate::cpu::convert::convert;
use crate::cpu::memory::{Scratch, collected, pixels};
use crate::cpu::output::Output;
use crate::cpu::simd::{load, prefetch, prefetch_after};
use crate::cpu::threads::nth_range;
use crate::dtype::{DType, Pixel};
use crate::image::Image;
use crate::primitive::fourier::{Axis, Ending, LEAST_PRODUCT};

/// Rows come and go in stretches that stay in L1.
const STRETCH: usize = 128;
const PITCH: usize = STRETCH + 16;
const MOST_LANES: usize = 16;

pub struct Workspace {
    lines: Scratch,
    stretches: Scratch,
}

pub struct Rows<'a> {
    x: &'a Axis<'a>,
    height: usize,
    /// Forward, the pixel at each point of a line.
    sources: Vec<Option<u32>>,
}

/// Some rows of one plane.
#[derive(Clone, Copy)]
pub struct Band {
    pub plane: usize,
    pub number: usize,
    /// The plane's part of the spectrum.
    pub spectrum: Parts,
}

impl<'a> Rows<'a> {
    pub fn new(x: &'a Axis<'a>, height: usize, width: usize) -> Self {
        let sources = (0..x.plan.length).map(|at| x.source(at, width).map(|at| at as u32));
        Self { x, height, sources: collected(sources) }
    }

    pub fn bands(&self) -> usize {
        self.height.div_ceil(2 * lanes())
    }

    pub fn workspace(&self) -> Workspace {
        // Whole squares are turned, which may reach beyond the line.
        let points = self.x.plan.size.next_multiple_of(lanes());
        Workspace {
            lines: Scratch::new::<f32>(2 * lanes() * points),
            stretches: Scratch::new::<f32>((2 * lanes() + 1) * PITCH),
        }
    }

    /// # Safety
    /// The spectrum must have this height, and no other thread may take the band.
    pub unsafe fn forward(&self, image: &Image, band: Band, workspace: &mut Workspace) {
        let (plan, rows) = (self.x.plan, nth_range(band.number, 2 * lanes(), self.height));
        let lines = Parts::of_lines(workspace.lines.get_mut(), lanes());
        let stretches = workspace.stretches.get_mut::<f32>();
        stretches[rows.len() * PITCH..].fill(0.0);
        for points in
            (0..plan.length.div_ceil(STRETCH)).map(|at| nth_range(at, STRETCH, plan.length))
        {
            for (y, stretch) in rows.clone().zip(stretches.chunks_mut(PITCH)) {
                self.read(image, band.plane * self.height + y, points.clone(), stretch);
            }
            // SAFETY: the lines hold whole squares.
            vectorized!(simd => unsafe { into_lanes(simd, stretches, points.clone(), lines) });
        }
        // SAFETY: the lines have the plan's size, and the rest is the caller's promise.
        unsafe {
            lines::forward(plan, lines);
            vectorized!(simd => self.split(simd, lines, rows, band.spectrum));
        }
    }

    fn read(&self, image: &Image, row: usize, points: Range<usize>, stretch: &mut [f32]) {
        let (width, size) = (image.shape.width, image.dtype.size());
        let plain =
            if self.x.first == 0 { width.clamp(points.start, points.end) } else { points.start };
        let (inside, outside) = stretch[..points.len()].split_at_mut(plain - points.start);
        if !inside.is_empty() {
            let bytes =
                &pixels::<u8>(image)[(row * width + points.start) * size..][..inside.len() * size];
            prefetch_after(bytes, 2 * STRETCH * size);
            convert(bytes, image.dtype, cast_slice_mut(inside), DType::F32);
        }
        with_pixel!(image.dtype, T => {
            let row = &pixels::<T>(image)[row * width..][..width];
            for (value, source) in outside.iter_mut().zip(&self.sources[plain..]) {
                *value = source.map_or(0.0, |at| row[at as usize].to_f32());
            }
        });
    }

    /// From the lines' transforms to those of their two rows.
    #[inline(always)]
    unsafe fn split<S: Simd>(&self, simd: S, lines: Parts, rows: Range<usize>, spectrum: Parts) {
        let (plan, lanes) = (self.x.plan, S::f32s::LEN);
        let zero = S::f32s::splat(simd, 0.0);
        for first in (0..plan.half()).step_by(lanes) {
            let mut squares = [[zero; MOST_LANES]; 4];
            for (index, frequency) in (first..plan.half().min(first + lanes)).enumerate() {
                let places = [plan.places[frequency], plan.places[plan.opposite(frequency)]];
                // SAFETY: places lie within the line.
                let (z, w) = unsafe {
                    (
                        lines.point::<S>(places[0] as usize).get(simd),
                        lines.point::<S>(places[1] as usize).get(simd),
                    )
                };
                squares[0][index] = (z.re + w.re) * 0.5;
                squares[1][index] = (z.im - w.im) * 0.5;
                squares[2][index] = (z.im + w.im) * 0.5;
                squares[3][index] = (w.re - z.re) * 0.5;
            }
            let tile = spectrum.skip(first * self.height + rows.start * lanes);
            for (number, square) in squares.iter().enumerate() {
                let (turned, part) = (transposed::<S>(*square), [tile.re, tile.im][number % 2]);
                for (lane, &vector) in turned[..lanes].iter().enumerate() {
                    let row = 2 * lane + number / 2;
                    if row < rows.len() {
                        // SAFETY: a row of the band, in a block of the spectrum.
                        unsafe { store::<S>(part.add(row * lanes), vector) };
                    }
                }
            }
        }
    }

    /// # Safety
    /// As for [`Self::forward`], and the output must have this height and the kept width.
    pub unsafe fn backward(
        &self,
        band: Band,
        ending: &Ending,
        output: &Output,
        workspace: &mut Workspace,
    ) {
        let (width, rows) = (self.x.kept, nth_range(band.number, 2 * lanes(), self.height));
        let lines = Parts::of_lines(workspace.lines.get_mut(), lanes());
        let (stretches, others) =
            workspace.stretches.get_mut::<f32>().split_at_mut(2 * lanes() * PITCH);
        // SAFETY: the lines have the plan's size, and the rest is the caller's promise.
        unsafe {
            vectorized!(simd => self.merge(simd, band.spectrum, rows.clone(), lines));
            lines::backward(self.x.plan, lines);
            for points in (0..width.div_ceil(STRETCH)).map(|at| nth_range(at, STRETCH, width)) {
                vectorized!(simd => out_of_lanes(simd, lines, points.clone(), stretches));
                for (y, stretch) in rows.clone().zip(stretches.chunks_mut(PITCH)) {
                    let start = (band.plane * self.height + y) * width + points.start;
                    finish(&mut stretch[..points.len()], start, ending, others);
                    output.write(start, &stretch[..points.len()]);
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn merge<S: Simd>(&self, simd: S, spectrum: Parts, rows: Range<usize>, lines: Parts) {
        let (plan, lanes) = (self.x.plan, S::f32s::LEN);
        let zero = S::f32s::splat(simd, 0.0);
        for first in (0..plan.half()).step_by(lanes) {
            let tile = spectrum.skip(first * self.height + rows.start * lanes);
            let mut squares = [[zero; MOST_LANES]; 4];
            for (number, square) in squares.iter_mut().enumerate() {
                let (mut found, part) = ([zero; MOST_LANES], [tile.re, tile.im][number % 2]);
                for (lane, vector) in found[..lanes].iter_mut().enumerate() {
                    let row = 2 * lane + number / 2;
                    prefetch(part.wrapping_add((2 * self.height + row) * lanes).addr());
                    if row < rows.len() {
                        // SAFETY: a row of the band, in a block of the spectrum.
                        *vector = unsafe { load(simd, part.add(row * lanes)) };
                    }
                }
                *square = transposed::<S>(found);
            }
            for (index, frequency) in (first..plan.half().min(first + lanes)).enumerate() {
                let a = Point::<S> { re: squares[0][index], im: squares[1][index] };
                let b = Point::<S> { re: squares[2][index], im: squares[3][index] };
                let (own, opposite) =
                    (plan.places[frequency], plan.places[plan.opposite(frequency)]);
                let (at, mirrored) =
                    (lines.point::<S>(own as usize), lines.point::<S>(opposite as usize));
                // SAFETY: places lie within the line.
                unsafe {
                    if own == opposite {
                        at.set(Point::<S> { re: a.re, im: b.re });
                    } else {
                        at.set(Point::<S> { re: a.re - b.im, im: a.im + b.re });
                        mirrored.set(Point::<S> { re: a.re + b.im, im: b.re - a.im });
                    }
                }
            }
        }
    }
}

/// The ending, for values from the index `start` of the result.
fn finish(values: &mut [f32], start: usize, ending: &Ending, spare: &mut [f32]) {
    let mut others: &[f32] = &[];
    if let Some(other) = ending.other() {
        let size = other.dtype.size();
        let bytes = &pixels::<u8>(other)[start * size..][..values.len() * size];
        prefetch_after(bytes, 2 * STRETCH * size);
        others = if other.dtype == DType::F32 {
            cast_slice(bytes)
        } else {
            convert(bytes, other.dtype, cast_slice_mut(&mut spare[..values.len()]), DType::F32);
            spare
        };
    }
    #[inline(always)]
    fn at_least(value: f32, least: f32) -> f32 {
        if value > least { value } else { least }
    }
    vectorized!(_ => match *ending {
        Ending::Scaled(scale) => values.iter_mut().for_each(|value| *value *= scale),
        Ending::Quotient { floor, background, .. } => for (value, &other) in values.iter_mut().zip(others) {
            *value = at_least(other, 0.0) / (at_least(*value, floor) + background);
        },
        Ending::Product { .. } => for (value, &other) in values.iter_mut().zip(others) {
            let product = other * *value;
            *value = if product > LEAST_PRODUCT { product } else { 0.0 };
        },
    })
}

#[inline(always)]
unsafe fn into_lanes<S: Simd>(simd: S, stretches: &[f32], points: Range<usize>, lines: Parts) {
    let lanes = S::f32s::LEN;
    for first in points.clone().step_by(lanes) {
        let at = lines.point::<S>(first);
        for (parity, part) in [at.re, at.im].into_iter().enumerate() {
            let mut square = [S::f32s::splat(simd, 0.0); MOST_LANES];
            // SAFETY: there is a stretch for each row, and both they and the lines hold whole squares.
            unsafe {
                for (lane, vector) in square[..lanes].iter_mut().enumerate() {
                    let offset = (2 * lane + parity) * PITCH + first - points.start;
                    *vector = load(simd, stretches.as_ptr().add(offset));
                }
                for (point, &vector) in transposed::<S>(square)[..lanes].iter().enumerate() {
                    store::<S>(part.add(2 * lanes * point), vector);
                }
            }
        }
    }
}

#[inline(always)]
unsafe fn out_of_lanes<S: Simd>(
    simd: S,
    lines: Parts,
    points: Range<usize>,
    stretches: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    for first in points.clone().step_by(lanes) {
        let at = lines.point::<S>(first);
        for (parity, part) in [at.re, at.im].into_iter().enumerate() {
            let mut square = [S::f32s::splat(simd, 0.0); MOST_LANES];
            // SAFETY: as in `into_lanes`.
            unsafe {
                for (point, vector) in square[..lanes].iter_mut().enumerate() {
                    *vector = load(simd, part.add(2 * lanes * point));
                }
                for (lane, &vector) in transposed::<S>(square)[..lanes].iter().enumerate() {
                    let offset = (2 * lane + parity) * PITCH + first - points.start;
                    store::<S>(stretches.as_mut_ptr().add(offset), vector);
                }
            }
        }
    }
}

/// Of as many vectors as each has lanes. Every round of shuffles moves one bit of the index.
#[inline(always)]
fn transposed<S: Simd>(square: [S::f32s; MOST_LANES]) -> [S::f32s; MOST_LANES] {
    #[inline(always)]
    fn round<S: Simd>(square: [S::f32s; MOST_LANES]) -> [S::f32s; MOST_LANES] {
        let (mut mixed, half) = (square, S::f32s::LEN / 2);
        for row in 0..half {
            (mixed[2 * row], mixed[2 * row + 1]) = square[row].interleave(square[row + half]);
        }
        mixed
    }
    let square = round::<S>(round::<S>(square));
    match S::f32s::LEN {
        4 => square,
        8 => round::<S>(square),
        _ => round::<S>(round::<S>(square)),
    }
}
