//! Growth, in rounds from one copy of the image into another. In a round, each tile near a front
//! takes many steps in the cache, with a halo as wide as those reach.

mod block;

use std::ops::Range;
use std::sync::Mutex;

use self::block::Block;
use super::around::place;
use crate::cpu::memory::{collected, filled, pixels, push};
use crate::cpu::neighbourhood::widened;
use crate::cpu::output::Output;
use crate::cpu::threads::{self, nth_range};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::sync::lock;

/// Along z, y and x.
type Region = [Range<usize>; 3];

/// How an image is cut. A block is a tile with its halo.
#[derive(Clone, Copy)]
struct Plan {
    shape: Shape,
    /// In a round. Unless it is the only one, it has as many with the box as with the diamond.
    steps: usize,
    tile: [usize; 3],
    halo: [usize; 3],
    block: [usize; 3],
    grid: Shape,
}

impl Plan {
    fn new(shape: Shape, most_steps: u32) -> Self {
        let (steps, largest) =
            if shape.depth == 1 { (16, [1, 128, 128]) } else { (4, [32, 40, 128]) };
        let (steps, lengths) = (usize::min(steps, most_steps as usize), shape.lengths());
        let halo = [0, 1, 2].map(|axis| match lengths[axis] {
            1 if axis == 0 => 0,
            length if length + 2 <= largest[axis] => 1,
            _ => steps,
        });
        let counts = [0, 1, 2].map(|axis| lengths[axis].div_ceil(largest[axis] - 2 * halo[axis]));
        let tile = [0, 1, 2].map(|axis| lengths[axis].div_ceil(counts[axis]));
        let mut block = [0, 1, 2].map(|axis| tile[axis] + 2 * halo[axis]);
        block[2] = block[2].next_multiple_of(64);
        let [depth, height, width] = [0, 1, 2].map(|axis| lengths[axis].div_ceil(tile[axis]));
        Self { shape, steps, tile, halo, block, grid: Shape { depth, height, width } }
    }

    fn region(&self, tile: usize) -> Region {
        let at = place(tile, self.grid);
        [0, 1, 2].map(|axis| nth_range(at[axis], self.tile[axis], self.shape.lengths()[axis]))
    }

    /// The tiles that a front in this region can reach in a round.
    fn tiles_near(&self, front: &Region) -> impl Iterator<Item = usize> {
        let [planes, rows, columns] = [0, 1, 2].map(|axis| {
            let reached = widened(&front[axis], self.steps, self.shape.lengths()[axis]);
            reached.start / self.tile[axis]..reached.end.div_ceil(self.tile[axis])
        });
        let Shape { height, width, .. } = self.grid;
        let rows = planes.flat_map(move |z| rows.clone().map(move |y| z * height + y));
        rows.flat_map(move |row| columns.clone().map(move |x| row * width + x))
    }

    /// The index of the first pixel in each row of a region.
    fn row_starts(&self, [planes, rows, columns]: Region) -> impl Iterator<Item = usize> {
        let Shape { height, width, .. } = self.shape;
        planes
            .flat_map(move |z| rows.clone().map(move |y| (z * height + y) * width + columns.start))
    }
}

#[derive(Clone, Copy)]
struct Tile {
    /// The last round in which it takes steps, as far as is known.
    awake_in: usize,
    /// The last round whose target lacks its pixels.
    stale_in: usize,
    /// It can never change again.
    is_full: bool,
}

#[derive(Default)]
struct Outcome {
    has_changed: bool,
    is_full: bool,
    /// Around the pixels of the last two steps, from which alone growth goes on.
    front: Option<Region>,
}

pub fn grow(labels: &Image, mask: Option<&Image>, most_steps: u32) -> Result<Image> {
    if most_steps == 0 {
        return Ok(labels.clone());
    }
    let (plan, mask) = (Plan::new(labels.shape, most_steps), mask.map(pixels::<u8>));
    let mut tiles = filled(Tile { awake_in: 0, stale_in: 1, is_full: false }, plan.grid.pixels());
    let (mut due, mut copies) = (collected(0..tiles.len()), Vec::<Output>::new());
    let idle_blocks = Mutex::new(Vec::new());
    for (round, done) in (0..most_steps as usize).step_by(plan.steps).enumerate() {
        if copies.len() < 2 {
            copies.push(Output::new(DType::U32, plan.shape)?);
        }
        copies.rotate_right(1);
        let (target, steps) = (&copies[0], plan.steps.min(most_steps as usize - done));
        // SAFETY: no thread writes the copy of the round before.
        let source = copies
            .get(1)
            .map_or(pixels(labels), |copy| unsafe { copy.part(0, plan.shape.pixels()) });
        let take_round = |block: &mut Block, tile: usize| {
            let (Tile { awake_in, stale_in, is_full }, region) = (tiles[tile], plan.region(tile));
            let (width, starts) = (region[2].len(), plan.row_starts(region.clone()));
            // SAFETY: each tile is given to one thread. Fronts come back soon, so they stay in the cache.
            let put = |start: usize, row: &[u32]| unsafe {
                if round < 2 {
                    target.write(start, row)
                } else {
                    target.part(start, width).copy_from_slice(row)
                }
            };
            if awake_in < round {
                starts.for_each(|start| put(start, &source[start..][..width]));
                return Outcome { is_full, ..Outcome::default() };
            }
            let outcome = block.grow(source, mask, &region, steps);
            if outcome.has_changed || stale_in >= round {
                starts.zip(block.rows(&region)).for_each(|(start, row)| put(start, row));
            }
            outcome
        };
        let threads = threads::count_for(4 * due.len() * plan.block.iter().product::<usize>());
        let new_state =
            || (lock(&idle_blocks).pop().unwrap_or_else(|| Block::new(plan)), Vec::new());
        let states = threads::for_each(threads, due.len(), new_state, |(block, outcomes), task| {
            push(outcomes, (due[task], take_round(block, due[task])));
        });
        let (blocks, outcomes): (Vec<_>, Vec<_>) = states.into_iter().unzip();
        lock(&idle_blocks).extend(blocks);
        for (tile, outcome) in outcomes.iter().flatten() {
            tiles[*tile].is_full = outcome.is_full;
            if outcome.has_changed {
                tiles[*tile].stale_in = round + 1;
            }
        }
        due.retain(|&tile| tiles[tile].stale_in > round);
        let mut any_awake = false;
        for front in outcomes.iter().flatten().filter_map(|(_, outcome)| outcome.front.as_ref()) {
            for tile in plan.tiles_near(front) {
                if !tiles[tile].is_full {
                    (tiles[tile].awake_in, any_awake) = (round + 1, true);
                    push(&mut due, tile);
                }
            }
        }
        if !any_awake {
            break;
        }
        due.sort_unstable();
        due.dedup();
    }
    Ok(copies.swap_remove(0).finish())
}
