//! Steps of growth within a block. Bitmaps tell which pixels a step takes, and only those look at
//! their neighbours' ids.
//!
//! The block is one long row. What wraps around its sides gets no farther than the halo.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u16x32, u32x16};

use super::{Outcome, Plan, Region};
use crate::cpu::bits::{WORD_BITS, pack_bytes, set_bits};
use crate::cpu::memory::Scratch;
use crate::cpu::neighbourhood::widened;
use crate::cpu::simd::{load, prefetch_after};
use crate::image::Shape;
use crate::primitive::components::Connectivity;
use crate::primitive::propagate::neighbours;

/// Pixels whose ids are found together.
const GROUP: usize = 16;

pub struct Block {
    plan: Plan,
    words: usize,
    /// What a step along y and along z adds to a word's index.
    strides: [usize; 2],
    /// The empty words before and after `ids`, `taken` and `widened`.
    guard: usize,
    /// Of the neighbours in the box, and in the diamond.
    offsets: [Vec<isize>; 2],
    ids: Scratch,
    taken: Vec<u64>,
    /// The same, grown along y and z.
    widened: Vec<u64>,
    /// Pixels of 0 in the mask.
    open: Vec<u64>,
    was_open: Vec<u64>,
    /// By the last step with the box, and with the diamond.
    gained: [Vec<u64>; 2],
    pending: Vec<(usize, [u32; GROUP])>,
    mask_row: Vec<u8>,
}

impl Block {
    pub fn new(plan: Plan) -> Self {
        let [depth, height, width] = plan.block;
        let (row, words) =
            (width / WORD_BITS, (depth * height * width / WORD_BITS).next_multiple_of(8));
        let strides = [row, if depth > 1 { height * row } else { 0 }];
        let guard = strides[0] + strides[1] + 1;
        let offsets = [Connectivity::Box, Connectivity::Diamond].map(|connectivity| {
            let all = neighbours(connectivity, Shape { depth, height, width }).into_iter();
            all.map(|[z, y, x]| (z * height as isize + y) * width as isize + x).collect()
        });
        Self {
            plan,
            words,
            strides,
            guard,
            offsets,
            ids: Scratch::new::<u32>((words + 2 * guard) * WORD_BITS),
            taken: vec![0; words + 2 * guard],
            widened: vec![0; words + 2 * guard],
            open: vec![0; words],
            was_open: vec![0; words],
            gained: [vec![0; words], vec![0; words]],
            pending: Vec::new(),
            mask_row: vec![0; width],
        }
    }

    /// Takes steps from the box on.
    pub fn grow(
        &mut self,
        labels: &[u32],
        mask: Option<&[u8]>,
        tile: &Region,
        steps: usize,
    ) -> Outcome {
        vectorized!(simd => {
            let only_id = self.read(simd, labels, mask, tile);
            self.was_open.copy_from_slice(&self.open);
            self.gained[1].fill(0);
            let mut idle_steps = 0;
            for kind in (0..steps).map(|step| step % 2) {
                idle_steps = if self.find_gains(kind) { 0 } else { idle_steps + 1 };
                match idle_steps {
                    0 if only_id.is_none() => self.take_largest(simd, kind),
                    2 => break,
                    _ => {}
                }
            }
            if let Some(id) = only_id.filter(|_| self.open != self.was_open) {
                let groups = self.ids.get_mut::<u32>().chunks_exact_mut(GROUP);
                for (ids, &taken) in groups.zip(cast_slice::<u64, u16>(&self.taken)) {
                    let taken = mask32x16::from_bitmask(simd, taken.into());
                    taken.select(u32x16::splat(simd, id), u32x16::splat(simd, 0)).store_slice(ids);
                }
            }
            self.outcome(tile)
        })
    }

    /// The ids in each row of the tile.
    pub fn rows(&self, tile: &Region) -> impl Iterator<Item = &[u32]> {
        let (ids, width) =
            (&self.ids.get::<u32>()[self.guard * WORD_BITS + self.plan.halo[2]..], tile[2].len());
        self.first_words(tile).map(move |(word, _)| &ids[word * WORD_BITS..][..width])
    }

    /// Of each row of the tile, with that row's z and y in the image.
    #[inline(always)]
    fn first_words(
        &self,
        [planes, rows, _]: &Region,
    ) -> impl Iterator<Item = (usize, [usize; 2])> + use<> {
        let (Plan { halo, block, .. }, row_words, rows) =
            (self.plan, self.strides[0], rows.clone());
        planes.clone().zip(halo[0]..).flat_map(move |(z, plane)| {
            rows.clone()
                .zip(halo[1]..)
                .map(move |(y, row)| ((plane * block[1] + row) * row_words, [z, y]))
        })
    }

    /// Returns the id of all objects, if they have but one.
    #[inline(always)]
    fn read<S: Simd>(
        &mut self,
        simd: S,
        labels: &[u32],
        mask: Option<&[u8]>,
        tile: &Region,
    ) -> Option<u32> {
        let Plan { shape, halo, block: [depth, height, width], .. } = self.plan;
        let columns = widened(&tile[2], halo[2], shape.width);
        let lead = columns.start + halo[2] - tile[2].start;
        let (inside, zero) = (lead..lead + columns.len(), u32x16::splat(simd, 0));
        let (mut below_lowest, mut highest) = (u32x16::splat(simd, u32::MAX), zero);
        self.mask_row.fill(0);
        self.mask_row[inside.clone()].fill(1);
        for row in 0..depth * height {
            let [z, y] = [(0, row / height), (1, row % height)]
                .map(|(axis, at)| (tile[axis].start + at).wrapping_sub(halo[axis]));
            let words = row * self.strides[0]..(row + 1) * self.strides[0];
            let ids =
                &mut self.ids.get_mut::<u32>()[(self.guard + words.start) * WORD_BITS..][..width];
            let (taken, open) =
                (&mut self.taken[self.guard..][words.clone()], &mut self.open[words]);
            if z >= shape.depth || y >= shape.height {
                ids.fill(0);
                taken.fill(0);
                open.fill(0);
                continue;
            }
            let start = (z * shape.height + y) * shape.width + columns.start;
            // The rows of a block are too short for the processor to see what comes next.
            prefetch_after(&labels[start..][..columns.len()], 2 * shape.width * size_of::<u32>());
            ids[..inside.start].fill(0);
            ids[inside.clone()].copy_from_slice(&labels[start..][..columns.len()]);
            ids[inside.end..].fill(0);
            for (taken, ids) in
                cast_slice_mut::<u64, u16>(taken).iter_mut().zip(ids.chunks_exact(GROUP))
            {
                let ids = u32x16::from_slice(simd, ids);
                (below_lowest, highest) = (below_lowest.min(ids - 1), highest.max(ids));
                *taken = !ids.simd_eq(zero).to_bitmask() as u16;
            }
            if let Some(mask) = mask {
                self.mask_row[inside.clone()].copy_from_slice(&mask[start..][..columns.len()]);
            }
            pack_bytes(simd, &self.mask_row, open);
            open.iter_mut().zip(taken).for_each(|(open, taken)| *open &= !*taken);
        }
        Some(highest.reduce_max()).filter(|id| id.wrapping_sub(1) == below_lowest.reduce_min())
    }

    /// Takes a step on the bitmaps, and says whether it gained any pixel. Kind 0 is the box.
    #[inline(always)]
    fn find_gains(&mut self, kind: usize) -> bool {
        let (words, guard, [row, plane]) = (self.words, self.guard, self.strides);
        let taken = |start: usize| &self.taken[start..][..words];
        let [above, below, front, behind] =
            [guard - row, guard + row, guard - plane, guard + plane].map(taken);
        if kind == 0 {
            let widened = &mut self.widened[guard..][..words];
            widened.fill(0);
            for middle in [guard - plane, guard, guard + plane].into_iter().take(if plane > 0 {
                3
            } else {
                1
            }) {
                include(widened, [middle - row, middle, middle + row].map(taken));
            }
        }
        let along = if kind == 0 { &self.widened } else { &self.taken };
        let [before, own, after] =
            [guard - 1, guard, guard + 1].map(|start| &along[start..][..words]);
        let any = gain(
            &mut self.gained[kind],
            &mut self.open,
            [before, own, after],
            [above, below, front, behind],
        );
        include(&mut self.taken[guard..][..words], [&self.gained[kind]]);
        any
    }

    /// Gives each pixel of the last step its largest neighbour.
    #[inline(always)]
    fn take_largest<S: Simd>(&mut self, simd: S, kind: usize) {
        let (gained, ids) = (cast_slice::<u64, u16>(&self.gained[kind]), self.ids.get_mut::<u32>());
        for (first, groups) in (0..).step_by(32).zip(gained.chunks_exact(32)) {
            for bit in
                set_bits(!u16x32::from_slice(simd, groups).simd_eq(0).to_bitmask() & 0xffff_ffff)
            {
                let start = self.guard * WORD_BITS + (first + bit) * GROUP;
                // SAFETY: the guards cover the neighbours of all the block's pixels.
                let at = |offset: isize| unsafe {
                    load::<S, u32x16<S>>(simd, ids.as_ptr().add(start).offset(offset))
                };
                let mut largest = u32x16::splat(simd, 0);
                for &[first, second] in self.offsets[kind].as_chunks().0 {
                    largest = largest.max(at(first).max(at(second)));
                }
                let new = mask32x16::from_bitmask(simd, groups[bit].into()).select(largest, at(0));
                self.pending.push((start, new.to_array()));
            }
        }
        for (start, new) in &self.pending {
            ids[*start..][..GROUP].copy_from_slice(new);
        }
        self.pending.clear();
    }

    #[inline(always)]
    fn outcome(&self, tile: &Region) -> Outcome {
        let (left, row_words) = (self.plan.halo[2], self.strides[0]);
        let (mut inside, mut front_columns) = (vec![0u64; row_words], vec![0u64; row_words]);
        for (word, bits) in inside.iter_mut().enumerate() {
            let below =
                |x: usize| !u64::MAX.unbounded_shl(x.saturating_sub(word * WORD_BITS) as u32);
            *bits = below(left + tile[2].len()) & !below(left);
        }
        let (mut open, mut changed, mut front) = (0, 0, None::<[Range<usize>; 2]>);
        for (first, [z, y]) in self.first_words(tile) {
            let mut in_row = 0;
            for ((word, &inside), columns) in (first..).zip(&inside).zip(&mut front_columns) {
                let gained = (self.gained[0][word] | self.gained[1][word]) & inside;
                open |= self.open[word] & inside;
                changed |= (self.open[word] ^ self.was_open[word]) & inside;
                (*columns, in_row) = (*columns | gained, in_row | gained);
            }
            if in_row != 0 {
                let [planes, rows] = front.get_or_insert([z..z, y..y]);
                (planes.end, *rows) = (z + 1, rows.start.min(y)..rows.end.max(y + 1));
            }
        }
        let front = front.map(|[planes, rows]| {
            let words = front_columns.iter().enumerate();
            let mut columns = words.flat_map(|(word, &bits)| {
                set_bits(bits).map(move |bit| tile[2].start + word * WORD_BITS + bit - left)
            });
            let first = columns.next().expect("a front has a pixel");
            [planes, rows, first..columns.last().unwrap_or(first) + 1]
        });
        Outcome { has_changed: changed != 0, is_full: open == 0, front }
    }
}

#[inline(always)]
fn include<const N: usize>(words: &mut [u64], others: [&[u64]; N]) {
    assert!(others.iter().all(|other| other.len() == words.len()));
    for (index, word) in words.iter_mut().enumerate() {
        for other in others {
            // SAFETY: by the assertion above.
            *word |= unsafe { other.get_unchecked(index) };
        }
    }
}

/// Takes the open pixels that lie beside one of `along` in x, or at one of `across`.
#[inline(always)]
fn gain(gained: &mut [u64], open: &mut [u64], along: [&[u64]; 3], across: [&[u64]; 4]) -> bool {
    assert!(along.iter().chain(&across).all(|words| words.len() == gained.len()));
    let mut any = 0;
    for (index, (gained, open)) in gained.iter_mut().zip(open).enumerate() {
        // SAFETY: by the assertion above.
        let at = |words: &[u64]| unsafe { *words.get_unchecked(index) };
        let (before, own, after) = (at(along[0]), at(along[1]), at(along[2]));
        let beside = own | own << 1 | before >> 63 | own >> 1 | after << 63;
        *gained = *open & (beside | at(across[0]) | at(across[1]) | at(across[2]) | at(across[3]));
        *open ^= *gained;
        any |= *gained;
    }
    any != 0
}
