//! Means of alike neighbours, tile by tile from a padded copy in float32.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;

use super::Cpu;
use super::convert::convert;
use super::memory::{Scratch, collected};
use super::neighbourhood::{Tile, clamped, read_line};
use super::output::{Output, Store};
use super::simd::load;
use super::threads::{self, nth_range};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::interrupt;
use crate::primitive::footprint::Span;
use crate::primitive::likeness::{LOWEST_EXPONENT, Likeness, Means, ROUNDER, TERMS};

/// Four of the widest vectors. The images between the steps of a patch then stay in L1.
const WIDTH: usize = 64;
const HEIGHT: usize = 32;
/// Without patches nothing lies between the steps, and a wide tile is quicker to read.
const WIDTH_WITHOUT_PATCHES: usize = 512;
const WIDEST_VECTOR: usize = 16;

impl Likeness for Cpu {
    fn mean_of_alike(&self, image: &Image, means: &Means, dtype: DType) -> Result<Image> {
        let (plan, Shape { depth, height, width }) = (Plan::new(image.shape, means), image.shape);
        let output = Output::new(dtype, image.shape)?;
        let (strips, bands) = (width.div_ceil(plan.width), height.div_ceil(HEIGHT));
        let work = image.shape.pixels().saturating_mul(plan.neighbours.len());
        let new_workspace = || (Workspace::new(&plan), Store::new(&output, plan.width));
        let tasks = depth * bands * strips;
        threads::for_each(
            threads::count_for(work),
            tasks,
            new_workspace,
            |(space, store), task| {
                let tile = Tile {
                    plane: task / strips / bands,
                    rows: nth_range(task / strips % bands, HEIGHT, height),
                    columns: nth_range(task % strips, plan.width, width),
                };
                plan.pad(image, &tile, space.padded.get_mut());
                vectorized!(simd => plan.filter(simd, space, &tile));
                for (y, row) in tile.rows.clone().zip(space.sums.get::<f32>().chunks(plan.width)) {
                    let start = (tile.plane * height + y) * width + tile.columns.start;
                    // SAFETY: tiles do not overlap, and each is given to one thread.
                    unsafe { store.put(start, cast_slice(&row[..tile.columns.len()]), DType::F32) };
                }
            },
        );
        Ok(output.finish())
    }
}

struct Plan {
    patch: [usize; 3],
    scale: f32,
    width: usize,
    /// Of the padded copy, along z, y and x.
    margins: [usize; 3],
    /// From one of its rows to the next, and from one of its planes to the next.
    pitch: usize,
    plane: usize,
    /// Each one's offset in the copy, and its exponent.
    neighbours: Vec<(isize, f32)>,
}

struct Workspace {
    padded: Scratch,
    /// For one neighbour: the squared differences, and their sums along the rows of the patches.
    columns: Scratch,
    rows: Scratch,
    /// These become the result.
    sums: Scratch,
    totals: Scratch,
}

impl Workspace {
    fn new(plan: &Plan) -> Self {
        let (tall, floats) = (HEIGHT + 2 * plan.patch[1], Scratch::new::<f32>);
        Self {
            padded: floats((2 * plan.margins[0] + 1) * plan.plane + 2 * WIDEST_VECTOR),
            columns: floats(tall * plan.column_pitch()),
            rows: floats(tall * plan.width),
            sums: floats(HEIGHT * plan.width),
            totals: floats(HEIGHT * plan.width),
        }
    }
}

impl Plan {
    fn new(shape: Shape, Means { search, patch, scale }: &Means) -> Self {
        let widest = if *patch == [0; 3] { WIDTH_WITHOUT_PATCHES } else { WIDTH };
        let (width, reach) =
            (widest.min(shape.width.next_multiple_of(WIDTH)), Span::reach(&search.spans));
        let margins: [usize; 3] = std::array::from_fn(|axis| reach[axis] + patch[axis]);
        let pitch = (width + 2 * margins[2]).next_multiple_of(WIDEST_VECTOR);
        let plane = pitch * (HEIGHT + 2 * margins[1]);
        let offsets = search.spans.iter().flat_map(|span| {
            let row = span.dz as isize * plane as isize + span.dy as isize * pitch as isize;
            (span.dx..span.dx + span.count).map(move |dx| row + dx as isize)
        });
        let neighbours = collected(offsets.zip(search.values.iter().copied()));
        Self { patch: *patch, scale: *scale, width, margins, pitch, plane, neighbours }
    }

    fn column_pitch(&self) -> usize {
        (self.width + 2 * self.patch[2]).next_multiple_of(WIDEST_VECTOR)
    }

    fn pad(&self, image: &Image, tile: &Tile, padded: &mut [f32]) {
        let ([depth, height, _], [margin_z, margin_y, margin_x]) =
            (image.shape.lengths(), self.margins);
        for plane in 0..=2 * margin_z {
            let z = clamped(tile.plane + plane, -(margin_z as isize), depth);
            for row in 0..tile.rows.len() + 2 * margin_y {
                let y = clamped(tile.rows.start + row, -(margin_y as isize), height);
                let line = &mut padded[plane * self.plane + row * self.pitch..];
                read_line(image, (z * height + y, &tile.columns, margin_x), line, |from, to| {
                    convert(from, image.dtype, cast_slice_mut(to), DType::F32);
                });
            }
        }
    }

    #[inline(always)]
    fn filter<S: Simd>(&self, simd: S, space: &mut Workspace, tile: &Tile) {
        let [z, y, x] = self.margins;
        let first = space.padded.get::<f32>()[z * self.plane + y * self.pitch + x..].as_ptr();
        // SAFETY: the margins hold every neighbour's patch, and spare vectors follow the last.
        unsafe {
            match self.patch {
                [0, 0, 0] => self.by_pixels(simd, first, space.sums.get_mut(), tile),
                _ => self.by_patches(simd, first, space, tile.rows.len()),
            }
        }
    }

    /// # Safety
    /// `first` is the tile's first pixel in its padded copy.
    #[inline(always)]
    unsafe fn by_pixels<S: Simd>(&self, simd: S, first: *const f32, sums: &mut [f32], tile: &Tile) {
        let (lanes, zeros) = (S::f32s::LEN, [S::f32s::splat(simd, 0.0); 2]);
        let lowest = S::f32s::splat(simd, LOWEST_EXPONENT);
        for (y, row) in sums.chunks_mut(self.width).take(tile.rows.len()).enumerate() {
            interrupt::check();
            for x in (0..tile.columns.len()).step_by(2 * lanes) {
                let own = first.wrapping_add(y * self.pitch + x);
                let (mut pixels, mut sums, mut totals) = (zeros, zeros, zeros);
                for (half, pixel) in pixels.iter_mut().enumerate() {
                    // SAFETY: the caller's promise.
                    *pixel = unsafe { load(simd, own.add(half * lanes)) };
                }
                for &(offset, exponent) in &self.neighbours {
                    for half in 0..2 {
                        // SAFETY: the caller's promise.
                        let other: S::f32s =
                            unsafe { load(simd, own.offset(offset).add(half * lanes)) };
                        let step = other - pixels[half];
                        // A NaN here comes from a step that spoils the sum anyway.
                        let exponent = (step * step).mul_add_precise(self.scale, exponent);
                        let weight = power_of_two(simd, exponent.max(lowest).min(zeros[0]));
                        sums[half] = weight.mul_add_precise(step, sums[half]);
                        totals[half] += weight;
                    }
                }
                for half in 0..2 {
                    let mean = pixels[half] + sums[half] / totals[half];
                    mean.store_slice(&mut row[x + half * lanes..][..lanes]);
                }
            }
        }
    }

    /// # Safety
    /// As for [`Self::by_pixels`].
    #[inline(always)]
    unsafe fn by_patches<S: Simd>(
        &self,
        simd: S,
        first: *const f32,
        space: &mut Workspace,
        height: usize,
    ) {
        let ([_, patch_y, patch_x], lanes) = (self.patch, S::f32s::LEN);
        let (columns, rows) = (space.columns.get_mut::<f32>(), space.rows.get_mut::<f32>());
        let (sums, totals) = (space.sums.get_mut::<f32>(), space.totals.get_mut::<f32>());
        let (column_pitch, tall) = (self.column_pitch(), height + 2 * patch_y);
        sums.fill(0.0);
        totals.fill(0.0);
        for &(offset, exponent) in &self.neighbours {
            interrupt::check();
            // SAFETY: the caller's promise; `columns` and `rows` hold the patches of a whole tile.
            unsafe {
                self.square_steps(simd, first, offset, &mut columns[..tall * column_pitch]);
                for (y, row) in rows.chunks_exact_mut(WIDTH).take(tall).enumerate() {
                    for (x, part) in (0..).step_by(4 * lanes).zip(row.chunks_exact_mut(4 * lanes)) {
                        let start = columns.as_ptr().add(y * column_pitch + x);
                        super::simd::store_all(&added(simd, start, 1, 2 * patch_x + 1), part);
                    }
                }
                for y in 0..height {
                    for x in (0..WIDTH).step_by(4 * lanes) {
                        let start = rows.as_ptr().add(y * WIDTH + x);
                        let unlike = added(simd, start, WIDTH, 2 * patch_y + 1);
                        for (index, unlike) in unlike.into_iter().enumerate() {
                            let own = first.add(y * self.pitch + x + index * lanes);
                            let other: S::f32s = load(simd, own.offset(offset));
                            let step = other - load::<S, S::f32s>(simd, own);
                            let (weight, at) = (
                                self.weight(simd, unlike, exponent),
                                y * WIDTH + x + index * lanes,
                            );
                            let sum: S::f32s = load(simd, sums.as_ptr().add(at));
                            let total: S::f32s = load(simd, totals.as_ptr().add(at));
                            let sum = weight.mul_add_precise(step, sum);
                            sum.store_slice(sums.get_unchecked_mut(at..at + lanes));
                            (total + weight).store_slice(totals.get_unchecked_mut(at..at + lanes));
                        }
                    }
                }
            }
        }
        for at in 0..height * WIDTH {
            // SAFETY: the caller's promise.
            let pixel = unsafe { *first.add(at / WIDTH * self.pitch + at % WIDTH) };
            sums[at] = pixel + sums[at] / totals[at];
        }
    }

    /// Fills rows with the squared steps to a neighbour, added up over the planes of a patch.
    ///
    /// # Safety
    /// As for [`Self::by_pixels`].
    #[inline(always)]
    unsafe fn square_steps<S: Simd>(
        &self,
        simd: S,
        first: *const f32,
        offset: isize,
        columns: &mut [f32],
    ) {
        let ([z, y, x], lanes) = (self.patch, S::f32s::LEN);
        for plane in 0..=2 * z {
            let corner = first.wrapping_sub(z * self.plane + y * self.pitch + x);
            for (y, row) in columns.chunks_exact_mut(self.column_pitch()).enumerate() {
                let line = corner.wrapping_add(plane * self.plane + y * self.pitch);
                for (index, part) in row.chunks_exact_mut(lanes).enumerate() {
                    let own = line.wrapping_add(index * lanes);
                    // SAFETY: the caller's promise.
                    let [own, other]: [S::f32s; 2] =
                        unsafe { [load(simd, own), load(simd, own.offset(offset))] };
                    let square = (other - own) * (other - own);
                    let sum =
                        if plane == 0 { square } else { S::f32s::from_slice(simd, part) + square };
                    sum.store_slice(part);
                }
            }
        }
    }

    #[inline(always)]
    fn weight<S: Simd>(&self, simd: S, unlike: S::f32s, exponent: f32) -> S::f32s {
        let (lowest, zero) = (S::f32s::splat(simd, LOWEST_EXPONENT), S::f32s::splat(simd, 0.0));
        power_of_two(
            simd,
            unlike.mul_add_precise(self.scale, exponent).max_precise(lowest).min(zero),
        )
    }
}

/// As [`TERMS`] describes it.
#[inline(always)]
fn power_of_two<S: Simd>(simd: S, exponent: S::f32s) -> S::f32s {
    let shifted = exponent + ROUNDER;
    let (rest, fourth) = (exponent - (shifted - ROUNDER), S::f32s::splat(simd, TERMS[3]));
    let factor = fourth.mul_add_precise(rest, TERMS[2]).mul_add_precise(rest, TERMS[1]);
    let factor = factor.mul_add_precise(rest, TERMS[0]).mul_add_precise(rest, 1.0);
    (factor.bitcast::<S::u32s>() + (shifted.bitcast::<S::u32s>() << 23)).bitcast()
}

/// Four vectors, each the sum of `count` that lie `stride` apart.
///
/// # Safety
/// Those must be readable.
#[inline(always)]
unsafe fn added<S: Simd>(simd: S, first: *const f32, stride: usize, count: usize) -> [S::f32s; 4] {
    // SAFETY: the caller's promise.
    unsafe {
        let mut sums: [S::f32s; 4] = super::simd::load_four(simd, first);
        for index in 1..count {
            let terms: [S::f32s; 4] = super::simd::load_four(simd, first.add(index * stride));
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum += term;
            }
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scalar<S: Simd>(simd: S, exponent: f32) -> f32 {
        power_of_two(simd, S::f32s::splat(simd, exponent)).as_slice()[0]
    }

    #[test]
    fn powers_of_two_are_close() {
        for exponent in (0..=6400).map(|step| step as f32 / -100.0) {
            let found = vectorized!(simd => scalar(simd, exponent));
            assert!((found / exponent.exp2() - 1.0).abs() < 4e-6);
        }
    }
}
