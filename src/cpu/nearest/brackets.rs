//! A line at any distance. Winners never move back as the pixel moves on. So the candidates that
//! win at a middle pixel, or nearly win, split the others between the two halves of the line.
//! Halving ends at single blocks, which try each candidate that is left to them.

use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::search::{BLOCK, Block, LANES, load};
use super::{Axis, Field};
use crate::cpu::memory::{collected, filled};
use crate::interrupt;
use crate::primitive::nearest::{ROUNDING, square_of};

/// A sum is rounded up to four times. A candidate that loses by less than this, two sums' rounding
/// here and two sums' at another pixel, may yet win there.
const NEARLY: f32 = 1.0 + 20.0 * ROUNDING;

/// So few candidates are not worth a split.
const FEW: usize = 3;

const BLOCKS_BETWEEN_CHECKS: usize = 1 << 10;

/// Some blocks, and a range that holds every candidate that can win in them.
struct Bracket {
    blocks: Range<usize>,
    candidates: Range<usize>,
}

#[derive(Default)]
pub struct Brackets {
    /// What each number of steps adds, from as many backward as the line and a block are long.
    extras: Vec<f32>,
    occupied: Occupied,
    waiting: Vec<Bracket>,
}

/// The line's vectors of `LANES` squares that are not all infinite.
#[derive(Default)]
struct Occupied {
    starts: Vec<usize>,
    /// For every vector, how many of those lie before it.
    earlier: Vec<usize>,
}

impl Occupied {
    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S, squares: &[f32]) {
        let mut count = 0;
        for vector in 0..self.starts.len() {
            (self.starts[count], self.earlier[vector]) = (vector * LANES, count);
            let squares = f32x16::from_slice(simd, &squares[vector * LANES..][..LANES]);
            count += usize::from(squares.simd_lt(f32::INFINITY).any_true());
        }
    }

    /// The starts of those that meet a range which is not empty.
    #[inline(always)]
    fn meeting(&self, range: &Range<usize>) -> &[usize] {
        &self.starts[self.earlier[range.start / LANES]..self.earlier[range.end.div_ceil(LANES)]]
    }
}

impl Brackets {
    /// Writes the results from `first_block` on. A block of infinite squares follows the input.
    pub fn spread<const LABELS: bool>(
        &mut self,
        axis: Axis,
        (squares, ids): (&[f32], &[u32]),
        first_block: usize,
        result: &mut Field,
    ) {
        let Self { extras, occupied, waiting } = self;
        if extras.is_empty() {
            let (furthest, vectors) = (squares.len() as i32, axis.length.div_ceil(LANES) + 1);
            *extras =
                collected((-furthest..furthest).map(|steps| square_of(axis.size, steps as f32)));
            *occupied = Occupied { starts: filled(0, vectors), earlier: filled(0, vectors) };
        }
        waiting.push(Bracket {
            blocks: first_block..axis.length.div_ceil(BLOCK),
            candidates: 0..axis.length,
        });
        vectorized!(simd => {
            occupied.find(simd, squares);
            let line = Candidates::<_, LABELS> { simd, axis, squares, ids, extras, occupied };
            while let Some(bracket) = waiting.pop() {
                line.split_or_finish(bracket, waiting, result);
            }
        });
    }
}

struct Candidates<'a, S: Simd, const LABELS: bool> {
    simd: S,
    axis: Axis,
    squares: &'a [f32],
    ids: &'a [u32],
    extras: &'a [f32],
    occupied: &'a Occupied,
}

impl<S: Simd, const LABELS: bool> Candidates<'_, S, LABELS> {
    #[inline(always)]
    fn split_or_finish(&self, bracket: Bracket, waiting: &mut Vec<Bracket>, result: &mut Field) {
        let (Bracket { blocks, candidates }, axis) = (bracket, self.axis);
        let start = candidates.start.max((blocks.start * BLOCK).saturating_sub(axis.reach));
        let mut end = candidates.end.min(blocks.end * BLOCK + axis.reach);
        if blocks.len() >= BLOCKS_BETWEEN_CHECKS {
            interrupt::check();
        }
        if blocks.len() > 1 && end > start + FEW {
            let middle = blocks.start.midpoint(blocks.end);
            if let Some(winners) = self.near_winners(middle * BLOCK, start..end) {
                waiting
                    .push(Bracket { blocks: middle..blocks.end, candidates: winners.start..end });
                waiting
                    .push(Bracket { blocks: blocks.start..middle, candidates: start..winners.end });
                return;
            }
            end = start;
        }
        for block in blocks {
            self.block(block * BLOCK, start..end).store(result, block * BLOCK);
        }
    }

    #[inline(always)]
    fn squares_from(&self, first: usize) -> f32x16<S> {
        f32x16::from_slice(self.simd, &self.squares[first..first + LANES])
    }

    /// What the way adds from one position to each of those from `first` on.
    #[inline(always)]
    fn extras(&self, position: usize, first: usize) -> &[f32] {
        &self.extras[self.squares.len() + first - position..]
    }

    #[inline(always)]
    fn sums(&self, pixel: usize, first: usize) -> f32x16<S> {
        self.squares_from(first)
            + f32x16::from_slice(self.simd, &self.extras(pixel, first)[..LANES])
    }

    /// From the first to the last candidate that wins at this pixel, or nearly; None if there is no
    /// candidate. A few beyond the range take part, which is harmless.
    #[inline(always)]
    fn near_winners(&self, pixel: usize, range: Range<usize>) -> Option<Range<usize>> {
        let mut vectors = self.occupied.meeting(&range);
        let mut least = f32x16::splat(self.simd, f32::INFINITY);
        for &first in vectors {
            least = least.min(self.sums(pixel, first));
        }
        let bound = (least.reduce_min() * NEARLY + f32::MIN_POSITIVE).min(f32::MAX);
        let start = loop {
            let (&first, rest) = vectors.split_first()?;
            match self.sums(pixel, first).simd_le(bound).to_bitmask() {
                0 => vectors = rest,
                near => break first + near.trailing_zeros() as usize,
            }
        };
        loop {
            let (&last, rest) = vectors.split_last()?;
            match self.sums(pixel, last).simd_le(bound).to_bitmask() {
                0 => vectors = rest,
                near => return Some(start..last + near.ilog2() as usize + 1),
            }
        }
    }

    #[inline(always)]
    fn try_one(&self, best: &mut Block<S, LABELS>, first_pixel: usize, candidate: usize) {
        let id = if LABELS { self.ids[candidate] } else { 0 };
        let extra = load(self.simd, self.extras(candidate, first_pixel), 0);
        best.take_nearer(Block::splat(self.simd, self.squares[candidate], id), extra);
    }

    #[inline(always)]
    fn block(&self, first_pixel: usize, candidates: Range<usize>) -> Block<S, LABELS> {
        let mut best = Block::splat(self.simd, f32::INFINITY, 0);
        if candidates.len() <= FEW {
            for candidate in candidates {
                self.try_one(&mut best, first_pixel, candidate);
            }
            return best;
        }
        // The two ends win nearby, so they rule out most of those that never win.
        let (start, last) = (candidates.start, candidates.end - 1);
        self.try_one(&mut best, first_pixel, start);
        self.try_one(&mut best, first_pixel, last);
        let bound = best.largest().reduce_max().min(self.axis.limit).min(f32::MAX);
        for &first in self.occupied.meeting(&candidates) {
            // Candidates that lie beside the block add at least the way to its nearer end.
            let least = match first {
                _ if first + LANES <= first_pixel => self.sums(first_pixel, first),
                _ if first >= first_pixel + BLOCK => self.sums(first_pixel + BLOCK - 1, first),
                _ => self.squares_from(first),
            };
            let between =
                (!0 << (start + 1).saturating_sub(first)) & ((1 << LANES.min(last - first)) - 1);
            let mut rest = least.simd_le(bound).to_bitmask() & between;
            while rest != 0 {
                self.try_one(&mut best, first_pixel, first + rest.trailing_zeros() as usize);
                rest &= rest - 1;
            }
        }
        best
    }
}
