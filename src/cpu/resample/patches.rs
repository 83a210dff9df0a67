//! Rotations and warps within a plane. What a tile of the result reads is first copied to a patch,
//! with zeros beyond the image, so that no sample minds the border.
//!
//! For a blend, the patch holds each pixel beside the one below it. One load then brings all four.

use std::ops::Range;

use bytemuck::cast_slice;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use super::{PART, RUN, Ruler, blend, centre};
use crate::cpu::convert::convert;
use crate::cpu::keys::{Block, Key};
use crate::cpu::memory::{Scratch, pixels};
use crate::cpu::neighbourhood::Tile;
use crate::cpu::output::Output;
use crate::cpu::simd::{PREFETCHED_PIXELS, pick, prefetch};
use crate::dtype::{DType, Pixel};
use crate::image::{Image, Shape};
use crate::interrupt;
use crate::primitive::resample::Sampling;

const TILE_PIXELS: usize = 4096;
/// With more of the source for each pixel of a full tile, to copy it would cost more than it saves.
const MOST_PATCH_PIXELS: usize = 10 * TILE_PIXELS;

/// Rows and columns. A square has the smallest patch, and a wide tile the longest rows.
pub fn tile_sides(sampling: &Sampling, pixel_size: usize) -> [usize; 2] {
    match sampling.matrix[1][0].abs() * RUN as f32 <= 24.0 {
        true => [TILE_PIXELS / RUN, RUN],
        false => [if pixel_size < 4 { 64 } else { 32 }, 64],
    }
}

/// The plane of the source that all samples of a plane of the result lie in, if there is one.
pub fn only_plane(sampling: &Sampling, source: Shape, z: usize) -> Option<i32> {
    let ruler = Ruler::new(sampling, source, 2);
    let (plane, fraction) = ruler.split(ruler.base(0.5, centre(z)));
    let is_level = ruler.row[..2] == [0.0; 2] && sampling.shifts[2].is_none();
    (is_level && (fraction == 0.0 || !sampling.is_linear)).then_some(plane)
}

/// A rectangle of one plane of the source, which may reach beyond it.
struct Patch {
    plane: i32,
    rows: Range<i32>,
    columns: Range<i32>,
}

/// A row of a tile, along one axis of the source.
struct Line<'a> {
    ruler: Ruler,
    base: f32,
    shifts: Option<&'a [f32]>,
    /// Whether its places are known to need no limit.
    is_within: bool,
}

impl Line<'_> {
    /// As [`Ruler::place`], for the pixels from `step` on, which have these centres.
    #[inline(always)]
    fn places<S: Simd>(&self, centres: f32x16<S>, step: usize) -> f32x16<S> {
        let (Ruler { row, length, back }, simd) = (self.ruler, centres.simd);
        let before = f32x16::splat(simd, -2.0);
        let mut positions = centres.mul_add_precise(row[0], self.base);
        if let Some(shifts) = self.shifts {
            positions += match shifts[step..].first_chunk::<PART>() {
                Some(whole) => f32x16::from_slice(simd, whole),
                None => f32x16::from_fn(simd, |lane| shifts[(step + lane).min(shifts.len() - 1)]),
            };
            positions =
                (positions.simd_ge(0.0) & positions.simd_lt(length)).select(positions, before);
        }
        let places = positions - back;
        if self.is_within {
            places
        } else {
            places.simd_gt(before).select(places, before).min(length)
        }
    }
}

#[inline(always)]
fn centres_of<S: Simd>(simd: S, tile: &Tile) -> f32x16<S> {
    f32x16::from_fn(simd, |lane| lane as f32) + centre(tile.columns.start)
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Row {
    /// Along x and y.
    fractions: [[f32; RUN]; 2],
    offsets: [u32; RUN],
    picked: [u32; 4 * RUN],
}

pub struct Patcher<'a, T> {
    image: &'a Image,
    sampling: &'a Sampling<'a>,
    source: &'a [T],
    rulers: [Ruler; 2],
    shifts: [Option<&'a [f32]>; 2],
    patch: Scratch,
    zeros: Scratch,
    row: Scratch,
    values: Scratch,
    converted: Scratch,
}

impl<'a, T: Pixel> Patcher<'a, T> {
    pub fn new(image: &'a Image, sampling: &'a Sampling) -> Self {
        let tile = sampling.shape.pixels().min(TILE_PIXELS);
        Self {
            image,
            sampling,
            source: pixels(image),
            rulers: [0, 1].map(|axis| Ruler::new(sampling, image.shape, axis)),
            shifts: [0, 1].map(|axis| sampling.shifts[axis].map(pixels)),
            patch: Scratch::default(),
            zeros: Scratch::default(),
            row: Scratch::new::<Row>(1),
            values: Scratch::new::<f32>(tile + PART),
            converted: Scratch::new::<f32>(tile),
        }
    }

    /// Returns false, and does nothing, if the tile reads too much of the source.
    ///
    /// # Safety
    /// No other thread may use this tile of the output.
    pub unsafe fn fill(&mut self, tile: &Tile, plane: i32, output: &Output) -> bool {
        interrupt::check();
        let patch = vectorized!(simd => self.patch_for(simd, tile, plane));
        let (count, pixels) = (tile.columns.len(), tile.rows.len() * tile.columns.len());
        let is_within =
            |range: &Range<i32>, length: usize| range.end >= 0 && range.start < length as i32;
        let (shape, size) = (self.image.shape, output.dtype.size());
        let bytes = if !is_within(&patch.rows, shape.height)
            || !is_within(&patch.columns, shape.width)
            || plane as usize >= shape.depth
        {
            self.converted.get_mut::<u8>()[..pixels * size].fill(0);
            &self.converted
        } else if patch.rows.len() * patch.columns.len() > MOST_PATCH_PIXELS {
            return false;
        } else {
            self.stage(&patch);
            self.sample(tile, &patch);
            let dtype = if self.sampling.is_linear { DType::F32 } else { self.image.dtype };
            if dtype != output.dtype {
                convert(
                    self.values.get(),
                    dtype,
                    &mut self.converted.get_mut()[..pixels * size],
                    output.dtype,
                );
            }
            if dtype == output.dtype { &self.values } else { &self.converted }
        };
        for (y, row) in tile.rows.clone().zip(bytes.get::<u8>().chunks_exact(count * size)) {
            // SAFETY: the caller's promise.
            unsafe { output.write(self.start_of(tile, y) * size, row) };
        }
        true
    }

    #[inline(always)]
    fn start_of(&self, tile: &Tile, y: usize) -> usize {
        let Shape { height, width, .. } = self.sampling.shape;
        (tile.plane * height + y) * width + tile.columns.start
    }

    /// Where a row of the tile lies along an axis.
    #[inline(always)]
    fn line(&self, tile: &Tile, y: usize, axis: usize) -> Line<'a> {
        let (ruler, start) = (self.rulers[axis], self.start_of(tile, y));
        let shifts = self.shifts[axis].map(|shifts| &shifts[start..][..tile.columns.len()]);
        Line { ruler, base: ruler.base(centre(y), centre(tile.plane)), shifts, is_within: false }
    }

    /// It covers the cells, and along x the pixel after each.
    #[inline(always)]
    fn patch_for<S: Simd>(&self, simd: S, tile: &Tile, plane: i32) -> Patch {
        let mut ends = [(i32::MAX, i32::MIN); 2];
        for (axis, (first, last)) in ends.iter_mut().enumerate() {
            let ruler = self.rulers[axis];
            if self.sampling.shifts[axis].is_none() {
                // Positions are monotonic, so the corners tell for all between.
                for y in [tile.rows.start, tile.rows.end - 1] {
                    for x in [tile.columns.start, tile.columns.end - 1] {
                        let base = ruler.base(centre(y), centre(tile.plane));
                        let (cell, _) = ruler.split(ruler.position(centre(x), base));
                        (*first, *last) = (cell.min(*first), cell.max(*last));
                    }
                }
                continue;
            }
            let (mut lowest, mut highest) =
                (f32x16::splat(simd, f32::MAX), f32x16::splat(simd, f32::MIN));
            for y in tile.rows.clone() {
                let (line, mut centres) = (self.line(tile, y, axis), centres_of(simd, tile));
                for step in (0..tile.columns.len()).step_by(PART) {
                    let places = line.places(centres, step);
                    (lowest, highest) = (lowest.min(places), highest.max(places));
                    centres += PART as f32;
                }
            }
            (*first, *last) =
                (lowest.reduce_min().floor() as i32, highest.reduce_max().floor() as i32);
        }
        let [(left, right), (top, bottom)] = ends;
        let width = ((right - left + 2) as usize).next_multiple_of(PART) as i32;
        Patch { plane, rows: top..bottom + 1, columns: left..left + width }
    }

    fn stage(&mut self, patch: &Patch) {
        let (Shape { height, width, .. }, pitch) = (self.image.shape, patch.columns.len());
        let layers = 1 + usize::from(self.sampling.is_linear);
        self.patch.reserve::<T>(layers * pitch * patch.rows.len());
        self.zeros.reserve::<T>(pitch);
        let staged = &mut self.patch.get_mut::<T>()[..layers * pitch * patch.rows.len()];
        let inside = patch.columns.start.max(0) as usize..width.min(patch.columns.end as usize);
        let (lead, zeros) =
            ((-patch.columns.start).max(0) as usize, &self.zeros.get::<T>()[..inside.len()]);
        if inside.len() < pitch {
            staged.fill(T::zeroed());
        }
        let plane = &self.source[patch.plane as usize * height * width..];
        let row = |y: i32| {
            if (y as usize) < height { &plane[y as usize * width..][inside.clone()] } else { zeros }
        };
        vectorized!(simd => for (y, line) in patch.rows.clone().zip(staged.chunks_exact_mut(layers * pitch)) {
            let line = &mut line[layers * lead..][..layers * inside.len()];
            match (layers, size_of::<T>()) {
                (1, _) => line.copy_from_slice(row(y)),
                (_, 1) => interleave::<_, i8, T>(simd, row(y), row(y + 1), line),
                (_, 2) => interleave::<_, i16, T>(simd, row(y), row(y + 1), line),
                _ => interleave::<_, i32, T>(simd, row(y), row(y + 1), line),
            }
        });
    }

    /// Asks for a share of what the next tile to the right will read.
    #[inline(always)]
    fn prefetch_next(&self, tile: &Tile, patch: &Patch, y: usize) {
        let (Shape { height, width, .. }, count) = (self.image.shape, tile.columns.len());
        let [right, down] = self.rulers.map(|ruler| (ruler.row[0] * count as f32) as i16 as isize);
        let share = (patch.rows.len() + 1).div_ceil(tile.rows.len());
        let top = patch.plane as isize * height as isize + patch.rows.start as isize + down;
        for row in (y - tile.rows.start) * share..(y + 1 - tile.rows.start) * share {
            let first =
                (top + row as isize) * width as isize + patch.columns.start as isize + right;
            let first = self.source.as_ptr().wrapping_offset(first).addr();
            (0..patch.columns.len() * size_of::<T>() + 63)
                .step_by(64)
                .for_each(|byte| prefetch(first.wrapping_add(byte)));
        }
        for shifts in self.shifts.iter().flatten() {
            let first = shifts.as_ptr().wrapping_add(self.start_of(tile, y) + count).addr();
            (0..4 * count).step_by(64).for_each(|byte| prefetch(first + byte));
        }
    }

    fn sample(&mut self, tile: &Tile, patch: &Patch) {
        let [mut row, mut values] = [&mut self.row, &mut self.values].map(std::mem::take);
        let Row { fractions: [along, down], offsets, picked } = &mut row.get_mut::<Row>()[0];
        let (count, pitch) = (tile.columns.len().min(RUN), patch.columns.len());
        let (left, top) = (patch.columns.start as f32, patch.rows.start as f32);
        let last = (pitch * patch.rows.len() - 2) as u32;
        let is_large = self.image.shape.pixels() >= 8 * PREFETCHED_PIXELS;
        let is_within = [&patch.columns, &patch.rows]
            .iter()
            .zip(self.rulers)
            .all(|(cells, ruler)| cells.start > -2 && cells.end as f32 <= ruler.length);
        let padded = count.next_multiple_of(PART).min(RUN);
        vectorized!(simd => for (y, done) in tile.rows.clone().zip((0..).step_by(count)) {
            if is_large {
                self.prefetch_next(tile, patch, y);
            }
            let mut lines = [self.line(tile, y, 0), self.line(tile, y, 1)];
            (lines[0].is_within, lines[1].is_within) = (is_within, is_within);
            let (mut centres, is_linear) = (centres_of(simd, tile), self.sampling.is_linear);
            let (pitch, corner, last) = (pitch as f32, [left, top], u32x16::splat(simd, last));
            for step in (0..padded).step_by(PART) {
                let (x, y) = (lines[0].places(centres, step), lines[1].places(centres, step));
                let (column, row) = (x.floor(), y.floor());
                if is_linear {
                    (x - column).store_slice(&mut along[step..][..PART]);
                    (y - row).store_slice(&mut down[step..][..PART]);
                }
                let offset: i32x16<_> = (row - corner[1]).mul_add(pitch, column - corner[0]).to_int();
                // The padding, and shifts that a user has just changed, may lie beyond the patch.
                offset.bitcast::<u32x16<_>>().min(last).store_slice(&mut offsets[step..][..PART]);
                centres += PART as f32;
            }
            let staged = self.patch.get::<T>();
            if !self.sampling.is_linear {
                // SAFETY: the offsets lie within the patch.
                unsafe { pick::<T, 1>(staged, &offsets[..padded], values.get_mut::<T>()[done..].as_chunks_mut().0) };
                continue;
            }
            let corners = bytemuck::cast_slice_mut::<u32, T>(picked).as_chunks_mut::<2>().0.as_chunks_mut::<2>().0;
            // SAFETY: the offsets, and the places after them, lie within the patch.
            unsafe { pick(staged.as_chunks::<2>().0, &offsets[..padded], corners) };
            let results = values.get_mut::<f32>()[done..][..padded].iter_mut();
            for ((result, &[[a, c], [b, d]]), (&along, &down)) in results.zip(&*corners).zip(along.iter().zip(&*down)) {
                let upper = blend::<T>(a.to_f32(), b.to_f32(), along);
                *result = blend::<T>(upper, blend::<T>(c.to_f32(), d.to_f32(), along), down);
            }
        });
        (self.row, self.values) = (row, values);
    }
}

/// `K` has the size of `T`.
#[inline(always)]
fn interleave<S: Simd, K: Key, T: Pixel>(simd: S, first: &[T], second: &[T], pairs: &mut [T]) {
    let (first, second, pairs): (&[K], &[K], &mut [K]) =
        (cast_slice(first), cast_slice(second), bytemuck::cast_slice_mut(pairs));
    let lanes = Block::<S, K>::LEN;
    let blocks = first.chunks_exact(lanes).zip(second.chunks_exact(lanes));
    for ((first, second), pairs) in blocks.zip(pairs.chunks_exact_mut(2 * lanes)) {
        let (low, high) = Block::<S, K>::from_slice(simd, first)
            .interleave(Block::<S, K>::from_slice(simd, second));
        low.store_slice(&mut pairs[..lanes]);
        high.store_slice(&mut pairs[lanes..]);
    }
    for step in first.len() - first.len() % lanes..first.len() {
        (pairs[2 * step], pairs[2 * step + 1]) = (first[step], second[step]);
    }
}
