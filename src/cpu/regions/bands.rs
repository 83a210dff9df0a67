//! Finding the runs of each band, numbering its objects, and merging the bands' tables.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::{WORK_PER_RUN, filled_in_chunks};
use crate::cpu::memory::{collected, filled, pixels, push};
use crate::cpu::threads::{self, nth_range};
use crate::image::{Image, Shape};
use crate::primitive::regions::{LONGEST_RUN, LabelRun, Row};

/// Several, so that a thread with an empty band can help with the rest.
const BANDS_PER_THREAD: usize = 4;
/// Ctrl-C is heard between bands.
const MOST_BAND_PIXELS: usize = 1 << 22;
const ROWS_PER_TASK: usize = 1 << 13;

pub struct Band {
    pub pixels: Range<usize>,
    /// A run's `label` is an index into `objects`, and so into the band's tables.
    pub runs: Vec<LabelRun>,
    /// The places of the objects that occur here, in rising order.
    pub objects: Vec<u32>,
}

impl Band {
    #[inline(always)]
    pub fn object_of(&self, run: LabelRun) -> usize {
        self.objects[run.label as usize] as usize
    }

    pub fn table<R: Row>(&self) -> Vec<R> {
        filled(R::zeroed(), self.objects.len())
    }
}

pub struct Bands {
    pub list: Vec<Band>,
    /// In rising order.
    pub ids: Vec<u32>,
}

impl Bands {
    pub fn find(labels: &Image, with_background: bool) -> Self {
        let (shape, threads) = (labels.shape, threads::count_for(labels.shape.pixels()));
        let shared = if threads > 1 { BANDS_PER_THREAD * threads } else { 1 };
        let pieces = shape.rows() * shape.width.div_ceil(LONGEST_RUN);
        let step = pieces.div_ceil(shared.max(shape.pixels() / MOST_BAND_PIXELS));
        let mut list = threads::map(threads, pieces.div_ceil(step), |band| {
            find_band(pixels(labels), shape, nth_range(band, step, pieces), with_background)
        });
        // Until now, `objects` holds ids.
        let mut background = Vec::from_iter(with_background.then_some(0));
        let mut lists: Vec<_> = list.iter_mut().map(|band| &mut band.objects[..]).collect();
        lists.push(&mut background);
        let ids = number(&mut lists, |id| id);
        Self { list, ids }
    }

    pub fn run_count(&self) -> usize {
        self.list.iter().map(|band| band.runs.len()).sum()
    }

    pub fn threads(&self) -> usize {
        let pixels = self.list.last().map_or(0, |band| band.pixels.end);
        threads::count_for(pixels.max(WORK_PER_RUN * self.run_count()))
    }

    pub fn in_each<T: Send>(&self, visit: impl Fn(&Band) -> T + Sync) -> Vec<T> {
        threads::map(self.threads(), self.list.len(), |band| visit(&self.list[band]))
    }

    /// `fill` adds a band's runs to its table.
    pub fn add_up<R: Row>(&self, fill: impl Fn(&Band, &mut [R]) + Sync) -> Vec<R> {
        self.merged(self.in_each(|band| {
            let mut rows = band.table();
            fill(band, &mut rows);
            rows
        }))
    }

    pub fn add_runs<R: Row>(&self, row_of: impl Fn(LabelRun) -> R + Sync) -> Vec<R> {
        self.add_up(|band, rows: &mut [R]| {
            for &run in &band.runs {
                rows[run.label as usize].add(row_of(run));
            }
        })
    }

    /// From a table for each band to one of all objects.
    pub fn merged<R: Row>(&self, mut tables: Vec<Vec<R>>) -> Vec<R> {
        if tables.len() == 1 && tables[0].len() == self.ids.len() {
            return tables.remove(0);
        }
        let threads = threads::count_for(WORK_PER_RUN * tables.iter().map(Vec::len).sum::<usize>());
        filled_in_chunks(threads, R::zeroed(), self.ids.len(), ROWS_PER_TASK, |first, rows| {
            for (band, table) in self.list.iter().zip(&tables) {
                let from = band.objects.partition_point(|&object| (object as usize) < first);
                for (&object, &row) in band.objects[from..].iter().zip(&table[from..]) {
                    let Some(total) = rows.get_mut(object as usize - first) else { break };
                    total.add(row);
                }
            }
        })
    }
}

/// `pieces` count stretches of rows that are [`LONGEST_RUN`] long, or what is left of a row.
fn find_band(ids: &[u32], shape: Shape, pieces: Range<usize>, with_background: bool) -> Band {
    let per_row = shape.width.div_ceil(LONGEST_RUN);
    let (mut row, mut x) = (pieces.start / per_row, pieces.start % per_row * LONGEST_RUN);
    let (start, mut runs) = (row * shape.width + x, Vec::new());
    vectorized!(simd => for _ in pieces {
        let piece = &ids[row * shape.width + x..][..LONGEST_RUN.min(shape.width - x)];
        let mut first = 0;
        for_each_end(simd, piece, #[inline(always)] |end| {
            let (length, label) = ((end - first) as u32, piece[first]);
            if label != 0 || with_background {
                push(&mut runs, LabelRun { row: row as u32, x: (x + first) as u32, length, label });
            }
            first = end;
        });
        (row, x) = if x + LONGEST_RUN < shape.width { (row, x + LONGEST_RUN) } else { (row + 1, 0) };
    });
    let objects = number(&mut [&mut runs[..]], |run| &mut run.label);
    Band { pixels: start..row * shape.width + x, runs, objects }
}

/// Replaces each item's id by its place among the ids that occur, and returns those.
fn number<T>(lists: &mut [&mut [T]], id_of: impl Fn(&mut T) -> &mut u32 + Copy) -> Vec<u32> {
    let count: usize = lists.iter().map(|list| list.len()).sum();
    let mut for_each_list =
        |visit: &mut dyn FnMut(&mut [T])| lists.iter_mut().for_each(|list| visit(list));
    // The background lies far below the other ids of a band.
    let (mut below_lowest, mut highest) = (u32::MAX, 0);
    for_each_list(&mut |list| {
        for &mut id in list.iter_mut().map(id_of) {
            (below_lowest, highest) = (below_lowest.min(id.wrapping_sub(1)), highest.max(id));
        }
    });
    let span = highest.saturating_sub(below_lowest) as usize;
    if span > 8 * count {
        let mut ids = Vec::new();
        for_each_list(&mut |list| list.iter_mut().for_each(|item| push(&mut ids, *id_of(item))));
        ids.sort_unstable();
        ids.dedup();
        for_each_list(&mut |list| {
            list.iter_mut()
                .map(id_of)
                .for_each(|id| *id = ids.partition_point(|other| other < id) as u32);
        });
        return collected(ids.into_iter());
    }
    let (mut places, slot) =
        (filled(0u32, span + 1), |id: u32| id.saturating_sub(below_lowest) as usize);
    for_each_list(&mut |list| list.iter_mut().map(id_of).for_each(|id| places[slot(*id)] = 1));
    let taken = (0..=span).filter(|&slot| places[slot] != 0);
    let ids = collected(taken.map(|slot| if slot == 0 { 0 } else { below_lowest + slot as u32 }));
    ids.iter().zip(0..).for_each(|(&id, place)| places[slot(id)] = place);
    for_each_list(&mut |list| list.iter_mut().map(id_of).for_each(|id| *id = places[slot(*id)]));
    ids
}

/// Gives the end of each run of equal ids, comparing 64 pairs at a time.
#[inline(always)]
pub fn for_each_end<S: Simd>(simd: S, ids: &[u32], mut found: impl FnMut(usize)) {
    let pairs = ids.len() - 1;
    for first in (0..pairs).step_by(64) {
        // The last block overlaps the one before.
        let start = first.min(pairs.saturating_sub(64));
        let mut changes = 0u64;
        if let Some(block) = ids[start..].first_chunk::<65>() {
            for at in [0, 16, 32, 48] {
                let (these, next) = (
                    u32x16::from_slice(simd, &block[at..][..16]),
                    u32x16::from_slice(simd, &block[at + 1..][..16]),
                );
                changes |= these.simd_eq(next).to_bitmask() << at;
            }
            changes = !changes >> (first - start);
        } else {
            for (bit, pair) in ids.windows(2).enumerate() {
                changes |= u64::from(pair[0] != pair[1]) << bit;
            }
        }
        while changes != 0 {
            found(first + changes.trailing_zeros() as usize + 1);
            changes &= changes - 1;
        }
    }
    found(ids.len());
}
