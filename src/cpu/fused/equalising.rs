//! Contrast-limited adaptive histogram equalisation: a curve for each tile, then their blend.
//!
//! The table holds one bin of neighbouring tiles side by side. So curves are made 16 at a time, and
//! one load brings a pixel's values in two of them.

use std::hint::select_unpredictable;
use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::cpu::convert::convert;
use crate::cpu::memory::{HostMemory, Scratch};
use crate::cpu::neighbourhood::{Rows, Tiling};
use crate::cpu::output::{Output, Store};
use crate::cpu::simd::pick;
use crate::cpu::threads::{self, nth_range};
use crate::dtype::{DType, Pixel};
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::interrupt;
use crate::primitive::fused::Equalising;

/// Up to here, doubles add a tile's shares exactly.
pub const LARGEST_TILE: usize = 1 << 26;
/// Up to so many tiles in a row, a place in the table of their curves fits 32 bits.
pub const MOST_ACROSS: usize = 1 << 22;
const BINS: usize = 256;
const LANES: usize = 16;
/// Pixels of a row that are taken at a time.
const RUN: usize = 512;

struct Job<'a> {
    image: &'a Image,
    settings: &'a Equalising,
    tiles: Shape,
    /// From one bin to the next in the table.
    pitch: usize,
}

pub fn equalise(image: &Image, settings: &Equalising, dtype: DType) -> Result<Image> {
    let tiles =
        Shape::from_lengths(&image.shape.lengths().map(|n| n.div_ceil(settings.tile_size)))?;
    // An odd number of cache lines spreads a tile's bins over all sets.
    let pitch = match tiles.width + 1 {
        few @ ..LANES => few,
        many => many.next_multiple_of(LANES) | LANES,
    };
    let job = Job { image, settings, tiles, pitch };
    job.blend(job.curves()?.as_slice(), dtype)
}

impl Job<'_> {
    #[inline(always)]
    fn read(&self, row: usize, columns: Range<usize>, values: &mut [f32]) {
        let (pixels, values) = (
            Rows::of(self.image).part_of_strip(row, columns.clone()),
            &mut values[..columns.len()],
        );
        convert(pixels, self.image.dtype, cast_slice_mut(values), DType::F32);
    }

    fn curves(&self) -> Result<HostMemory> {
        let (tiles, shape, size) = (self.tiles, self.image.shape, self.settings.tile_size);
        let table = Output::new(DType::F32, Shape::line(tiles.rows() * BINS * self.pitch))?;
        let at_once = (4 * RUN / size).clamp(1, LANES);
        let groups = tiles.width.div_ceil(at_once);
        let threads = threads::count_for(8 * (shape.pixels() + BINS * tiles.pixels()));
        threads::for_each(
            threads,
            tiles.rows() * groups,
            || (),
            |(), task| {
                let (tile_row, group) =
                    (task / groups, nth_range(task % groups, at_once, tiles.width));
                let planes = nth_range(tile_row / tiles.height, size, shape.depth);
                let rows = nth_range(tile_row % tiles.height, size, shape.height);
                let columns = group.start * size..shape.width.min(group.end.saturating_mul(size));
                let curves = self.curves_of(&self.counts(planes, rows, columns));
                for (bin, values) in curves.iter().enumerate() {
                    let start = (tile_row * BINS + bin) * self.pitch + group.start;
                    // The last tile's neighbour has no weight, but must be a number.
                    let spare = usize::from(group.end == tiles.width);
                    // SAFETY: each task has tiles of its own.
                    let part = unsafe { table.part::<f32>(start, group.len() + spare) };
                    match part.first_chunk_mut() {
                        Some(whole) => *whole = *values,
                        None => part[..group.len()].copy_from_slice(&values[..group.len()]),
                    }
                    part[group.len()..].fill(0.0);
                }
            },
        );
        Ok(table.into_memory())
    }

    /// For each bin and each tile of a group. NaNs go to a further bin.
    fn counts(
        &self,
        planes: Range<usize>,
        rows: Range<usize>,
        columns: Range<usize>,
    ) -> [[u32; LANES]; BINS + 1] {
        let (mut counts, size) = ([[0; LANES]; BINS + 1], self.settings.tile_size);
        let (mut values, mut lanes, mut places) = ([0.0; RUN], [0; RUN], [0; RUN]);
        for x in columns.clone().step_by(RUN) {
            let run = x..columns.end.min(x + RUN);
            for (lane, x) in lanes.iter_mut().zip(run.clone()) {
                *lane = ((x - columns.start) / size) as u32;
            }
            for row in planes
                .clone()
                .flat_map(|z| rows.clone().map(move |y| z * self.image.shape.height + y))
            {
                interrupt::check();
                self.read(row, run.clone(), &mut values);
                let places = &mut places[..run.len()];
                locate(&values, &lanes, *self.settings, [LANES as u32, BINS as u32], places);
                // Neighbours often share a counter, and would wait for each other.
                let (quarter, counts) = (places.len() / 4, counts.as_flattened_mut());
                for step in 0..quarter {
                    for part in 0..4 {
                        // SAFETY: within `places`, which hold a bin and a lane.
                        unsafe {
                            *counts.get_unchecked_mut(
                                *places.get_unchecked(part * quarter + step) as usize,
                            ) += 1
                        };
                    }
                }
                places[4 * quarter..].iter().for_each(|&place| counts[place as usize] += 1);
            }
        }
        counts
    }

    /// The share of each tile's clipped histogram up to each bin.
    fn curves_of(&self, counts: &[[u32; LANES]; BINS + 1]) -> [[f32; LANES]; BINS] {
        let (mut curves, limit) = ([[0.0f32; LANES]; BINS], self.settings.limit);
        vectorized!(_ => {
            let (mut pixels, mut totals) = ([0; LANES], [0.0; LANES]);
            for bin in &counts[..BINS] {
                for lane in 0..LANES {
                    pixels[lane] += bin[lane];
                }
            }
            let divisors = pixels.map(|count| count.max(1).to_f32());
            let limits = pixels.map(|count| limit.max(1.0 / count.to_f32()));
            for (kept, bin) in curves.iter_mut().zip(counts) {
                for lane in 0..LANES {
                    let share = bin[lane] as i32 as f32 / divisors[lane];
                    kept[lane] = if share < limits[lane] { share } else { limits[lane] };
                    totals[lane] += f64::from(kept[lane]);
                }
            }
            let excess = totals.map(|total| (1.0 - total as f32) / BINS as f32);
            let mut sums = [0.0; LANES];
            for bin in &mut curves {
                for lane in 0..LANES {
                    sums[lane] += bin[lane] + excess[lane];
                }
                *bin = sums;
            }
        });
        curves
    }

    /// The tile whose centre comes before a pixel's, and the weight of the next one.
    fn between(&self, at: usize, tiles: usize) -> (usize, f32) {
        let place = (at as f64 + 0.5) / self.settings.tile_size as f64 - 0.5;
        let place = place.clamp(0.0, (tiles - 1) as f64);
        (place as usize, (place - (place as usize) as f64) as f32)
    }

    fn blend(&self, table: &[f32], dtype: DType) -> Result<Image> {
        let (shape, tiles, Equalising { low, span, .. }) =
            (self.image.shape, self.tiles, *self.settings);
        let output = Output::new(dtype, shape)?;
        let curves = |z: usize, y: usize| {
            let row = z.min(tiles.depth - 1) * tiles.height + y.min(tiles.height - 1);
            &table[row * BINS * self.pitch..][..BINS * self.pitch]
        };
        let new_state = || (Scratch::new::<Run>(1), Store::new(&output, RUN));
        Tiling::new(shape, RUN, 0, 16).for_each(new_state, |(run, store), tile| {
            let (run, count) = (&mut run.get_mut::<Run>()[0], tile.columns.len());
            for (step, x) in tile.columns.clone().enumerate() {
                let (before, weight) = self.between(x, tiles.width);
                (run.tiles[step], run.weights[step]) = (before as u32, weight);
            }
            let (z, deep) = self.between(tile.plane, tiles.depth);
            for row in tile.rows {
                let (y, down) = self.between(row, tiles.height);
                let row = tile.plane * shape.height + row;
                self.read(row, tile.columns.clone(), &mut run.values);
                locate(&run.values, &run.tiles, *self.settings, [self.pitch as u32, 0], &mut run.places[..count]);
                vectorized!(_ => {
                    let (low, span) = (low, span);
                    // SAFETY: each place is a bin and a tile, which has a next one.
                    unsafe { run.blend_plane(0, count, [curves(z, y), curves(z, y + 1)], down) };
                    if deep != 0.0 {
                        // SAFETY: as above.
                        unsafe { run.blend_plane(1, count, [curves(z + 1, y), curves(z + 1, y + 1)], down) };
                        let [front, behind] = &mut run.planes;
                        for (front, &behind) in front[..count].iter_mut().zip(&*behind) {
                            *front = mixed(*front, behind, deep);
                        }
                    }
                    for (value, &share) in run.values[..count].iter_mut().zip(&run.planes[0]) {
                        *value = if value.is_nan() { *value } else { share * span + low };
                    }
                });
                let values = cast_slice(&run.values[..count]);
                // SAFETY: tiles do not overlap, and each is given to one thread.
                unsafe { store.put(row * shape.width + tile.columns.start, values, DType::F32) };
            }
        });
        Ok(output.finish())
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Run {
    values: [f32; RUN],
    tiles: [u32; RUN],
    weights: [f32; RUN],
    places: [u32; RUN],
    pairs: [[[f32; 2]; RUN]; 2],
    planes: [[f32; RUN]; 2],
}

impl Run {
    /// # Safety
    /// The first `count` places, and those after them, must lie within both rows of curves.
    #[inline(always)]
    unsafe fn blend_plane(&mut self, plane: usize, count: usize, curves: [&[f32]; 2], down: f32) {
        for (pairs, curves) in self.pairs.iter_mut().zip(curves) {
            // SAFETY: the caller's promise.
            unsafe { pick(curves, &self.places[..count], pairs) };
        }
        let [above, below] = &self.pairs;
        for step in 0..count.min(RUN) {
            let upper = mixed(above[step][0], above[step][1], self.weights[step]);
            let lower = mixed(below[step][0], below[step][1], self.weights[step]);
            self.planes[plane][step] = mixed(upper, lower, down);
        }
    }
}

#[inline(always)]
fn bin(value: f32, Equalising { low, span, .. }: Equalising) -> u32 {
    let position = (value - low) / span * BINS as f32;
    let position = if position > 0.0 { position } else { 0.0 };
    let position = if position < 255.0 { position } else { 255.0 };
    // SAFETY: the two lines above leave a number between 0 and 255.
    unsafe { position.to_int_unchecked::<i32>() as u32 }
}

/// Where each value lies in a table with a row for each bin, given its column. NaN has `nan_bin`.
fn locate(
    values: &[f32],
    columns: &[u32],
    settings: Equalising,
    [pitch, nan_bin]: [u32; 2],
    places: &mut [u32],
) {
    vectorized!(_ => {
        let (settings, pitch, nan_bin) = (settings, pitch, nan_bin);
        for ((place, &value), &column) in places.iter_mut().zip(values).zip(columns) {
            *place = select_unpredictable(value.is_nan(), nan_bin, bin(value, settings)) * pitch + column;
        }
    });
}

#[inline(always)]
fn mixed(a: f32, b: f32, weight: f32) -> f32 {
    a + (b - a) * weight
}
