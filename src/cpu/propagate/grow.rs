//! Growth, in steps from one copy of the image into another. Only the tiles on a front take them.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::around::{Around, place};
use super::copied;
use crate::cpu::memory::{filled, pixels};
use crate::cpu::neighbourhood::clamped;
use crate::cpu::simd::store_all;
use crate::cpu::threads::{self, nth_range};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::components::Connectivity;

const LANES: usize = 32;
const TILES_A_TASK: usize = 64;
/// A tile near a change takes a step with the box and one with the diamond.
const STEPS_AWAKE: u32 = 2;

#[derive(Clone, Copy)]
struct Tile {
    rests_from: u32,
    /// The step after its last change.
    changed_before: u32,
    is_full: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Changed,
    Unchanged,
    /// The tile can never change again.
    Full,
}

pub fn grow(labels: &Image, mask: Option<&Image>, most_steps: u32) -> Result<Image> {
    let shape = labels.shape;
    let [mut current, mut next] = [copied(labels)?, copied(labels)?];
    let sides = if shape.depth == 1 { [1, 16, LANES] } else { [4, 4, LANES] };
    let [depth, height, width] =
        std::array::from_fn(|axis| shape.lengths()[axis].div_ceil(sides[axis]));
    let grid = Shape { depth, height, width };
    let around = Around::new(grid, Connectivity::Box);
    let first = Tile { rests_from: STEPS_AWAKE, changed_before: u32::MAX, is_full: false };
    let mut tiles = filled(first, grid.pixels());
    let mut awake: Vec<usize> = (0..grid.pixels()).collect();
    for number in 0..most_steps {
        let step = Step {
            labels: current.as_slice(),
            mask: mask.map(pixels),
            target: Target(next.as_ptr().cast()),
            shape,
            is_box: number.is_multiple_of(2),
        };
        let take_step = |&tile: &usize| {
            let at = place(tile, grid);
            let ranges =
                [0, 1, 2].map(|axis| nth_range(at[axis], sides[axis], shape.lengths()[axis]));
            let is_stale = tiles[tile].changed_before == number;
            (tile, vectorized!(simd => step.fill(simd, ranges, is_stale)))
        };
        let (count, threads) = (awake.len(), threads::count_for(awake.len() * 2048));
        let outcomes = threads::map(threads, count.div_ceil(TILES_A_TASK), |task| {
            awake[nth_range(task, TILES_A_TASK, count)].iter().map(take_step).collect::<Vec<_>>()
        });
        std::mem::swap(&mut current, &mut next);
        for (tile, outcome) in outcomes.into_iter().flatten() {
            tiles[tile].is_full = outcome == Outcome::Full;
            if outcome == Outcome::Changed {
                tiles[tile].changed_before = number + 1;
                let mut wake = |other: usize| {
                    let Tile { rests_from, is_full: false, .. } = &mut tiles[other] else { return };
                    if *rests_from <= number {
                        awake.push(other);
                    }
                    *rests_from = number.saturating_add(STEPS_AWAKE + 1);
                };
                wake(tile);
                around.for_each(tile, wake);
            }
        }
        if awake.len() > count {
            awake.sort();
        }
        awake.retain(|&tile| tiles[tile].rests_from > number + 1 && !tiles[tile].is_full);
        if awake.is_empty() {
            break;
        }
    }
    Ok(Image::new(DType::U32, shape, current))
}

struct Target(*mut u32);

// SAFETY: each tile is given to one thread.
unsafe impl Sync for Target {}

struct Step<'a> {
    labels: &'a [u32],
    mask: Option<&'a [u8]>,
    target: Target,
    shape: Shape,
    is_box: bool,
}

/// With zeros after the first `count`.
#[inline(always)]
fn lanes<T: Copy + Default>(values: &[T], count: usize) -> [T; LANES] {
    match values.first_chunk() {
        Some(chunk) if count == LANES => *chunk,
        _ => std::array::from_fn(|lane| if lane < count { values[lane] } else { T::default() }),
    }
}

#[inline(always)]
fn any(test: impl Fn(usize) -> bool) -> bool {
    let mut found = false;
    for lane in 0..LANES {
        found |= test(lane);
    }
    found
}

impl Step<'_> {
    /// Unless it `is_stale`, the target holds the tile as it is now.
    #[inline(always)]
    fn fill(
        &self,
        simd: impl Simd,
        [planes, rows, columns]: [Range<usize>; 3],
        is_stale: bool,
    ) -> Outcome {
        let (mut changes, mut is_open, count) = (false, false, columns.len());
        for z in planes {
            for y in rows.clone() {
                let start = (z * self.shape.height + y) * self.shape.width + columns.start;
                let new = self.changed_run(simd, [z, y, columns.start], start, count, &mut is_open);
                changes |= new.is_some();
                if let Some(values) =
                    new.as_ref().map(|new| &new[..]).or(is_stale.then(|| &self.labels[start..]))
                {
                    // SAFETY: the run lies in this tile of the target, which is not the step's source.
                    let target =
                        unsafe { std::slice::from_raw_parts_mut(self.target.0.add(start), count) };
                    match (target.first_chunk_mut::<LANES>(), values.first_chunk()) {
                        (Some(whole), Some(values)) => *whole = *values,
                        _ => target.copy_from_slice(&values[..count]),
                    }
                }
            }
        }
        match (changes, is_open) {
            (true, _) => Outcome::Changed,
            (false, true) => Outcome::Unchanged,
            (false, false) => Outcome::Full,
        }
    }

    /// The next values of `count` pixels from `place`, whose index is `start`, if any changes.
    /// Sets `is_open` unless none of them can ever change again.
    #[inline(always)]
    fn changed_run(
        &self,
        simd: impl Simd,
        place: [usize; 3],
        start: usize,
        count: usize,
        is_open: &mut bool,
    ) -> Option<[u32; LANES]> {
        let mask = lanes(self.mask.map_or(&[1; LANES], |mask| &mask[start..]), count);
        let old = any(|lane| mask[lane] != 0).then(|| lanes(&self.labels[start..], count))?;
        let is_free = |lane: usize| (mask[lane] != 0) & (old[lane] == 0);
        any(is_free).then(|| *is_open = true)?;
        let mut new = self.largest_around(simd, place);
        for lane in 0..LANES {
            new[lane] = std::hint::select_unpredictable(is_free(lane), new[lane], old[lane]);
        }
        any(|lane| old[lane] != new[lane]).then_some(new)
    }

    #[inline(always)]
    fn largest_around(&self, simd: impl Simd, [z, y, x]: [usize; 3]) -> [u32; LANES] {
        let (Shape { depth, height, width }, mut best) = (self.shape, [u32x16::splat(simd, 0); 2]);
        let reach = isize::from(depth > 1);
        for dz in -reach..=reach {
            for dy in (-1..=1).filter(|&dy| self.is_box || dz * dy == 0) {
                let row = &self.labels
                    [(clamped(z, dz, depth) * height + clamped(y, dy, height)) * width..][..width];
                let mut at_border;
                let line = match row[x.saturating_sub(1)..].first_chunk::<{ LANES + 2 }>() {
                    Some(line) if x > 0 => line,
                    _ => {
                        let part = &row[x.saturating_sub(1)..width.min(x + LANES + 1)];
                        at_border = [0; LANES + 2];
                        at_border[usize::from(x == 0)..][..part.len()].copy_from_slice(part);
                        &at_border
                    }
                };
                for (half, best) in best.iter_mut().enumerate() {
                    *best = (*best).max(u32x16::from_slice(simd, &line[16 * half + 1..][..16]));
                    if self.is_box || (dz, dy) == (0, 0) {
                        let before = u32x16::from_slice(simd, &line[16 * half..][..16]);
                        *best = (*best).max(
                            before.max(u32x16::from_slice(simd, &line[16 * half + 2..][..16])),
                        );
                    }
                }
            }
        }
        let mut largest = [0; LANES];
        store_all(&best, &mut largest);
        largest
    }
}
