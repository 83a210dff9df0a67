//! The rank of 8-bit codes in a sliding box, from a histogram of each of its columns.
//!
//! As Perreault and Hébert describe, a histogram has 16 coarse bins, each with 16 fine ones, and
//! the box's fine bins are brought up to date only when the rank falls among them. Here all counts
//! are running totals, so that one comparison of a vector finds a bin.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x16};

use crate::cpu::keys::Key;
use crate::cpu::memory::Scratch;

const BINS: usize = 16;

/// A type that can count the pixels of a box.
pub trait Count: Key {
    type Bins<S: Simd>: SimdInt<S, Element = Self>;
    /// From `BINS - n` on, what a pixel in bin `n` adds to the running totals.
    const STEP: &'static [Self; 2 * BINS];
}

macro_rules! counts {
    ($($type:ty: $vector:ident),+) => {$(
        impl Count for $type {
            type Bins<S: Simd> = $vector<S>;
            const STEP: &'static [Self; 2 * BINS] = &{
                let mut step = [0; 2 * BINS];
                step.split_at_mut(BINS).1.copy_from_slice(&[1; BINS]);
                step
            };
        }
    )+};
}

counts!(i16: i16x16, i32: i32x16);

/// The code of the pixel at a rank, and how many pixels with that code come before it.
#[derive(Clone, Copy, Default)]
pub struct Found {
    pub code: u8,
    pub rank: u32,
}

pub struct Columns {
    /// A row of columns for each coarse bin's fine bins, and a last one for the coarse bins.
    counts: Scratch,
    pitch: usize,
}

#[inline(always)]
fn step<S: Simd, C: Count>(simd: S, bin: u8) -> C::Bins<S> {
    C::Bins::from_slice(simd, &C::STEP[BINS - usize::from(bin) % BINS..][..BINS])
}

#[inline(always)]
fn read<S: Simd, C: Count>(simd: S, bins: &[C; BINS]) -> C::Bins<S> {
    C::Bins::from_slice(simd, bins)
}

#[inline(always)]
fn total<S: Simd, C: Count>(simd: S, columns: &[[C; BINS]]) -> C::Bins<S> {
    let mut sum = C::Bins::<S>::splat(simd, C::zeroed());
    for column in columns {
        sum += read(simd, column);
    }
    sum
}

/// The bin that holds a rank, and the rank within that bin.
#[inline(always)]
fn locate<S: Simd, C: Count>(totals: C::Bins<S>, rank: i32) -> (usize, i32) {
    let bin = totals.simd_le(C::wrapped(rank)).to_bitmask().count_ones() as usize % BINS;
    let mut before = [C::zeroed(); BINS + 1];
    totals.store_slice(&mut before[1..]);
    (bin, rank - before[bin].widened())
}

impl Columns {
    pub fn new<C: Count>(width: usize) -> Self {
        let pitch = width | 1;
        Self { counts: Scratch::new::<C>((BINS + 1) * pitch * BINS), pitch }
    }

    pub fn clear(&mut self) {
        self.counts.get_mut::<u8>().fill(0);
    }

    /// Counts a row of codes, instead of an `old` one.
    #[inline(always)]
    pub fn replace<S: Simd, C: Count>(&mut self, simd: S, old: Option<&[u8]>, new: &[u8]) {
        let pitch = self.pitch;
        let (fine, coarse) =
            self.counts.get_mut::<C>().as_chunks_mut().0.split_at_mut(BINS * pitch);
        for (x, (coarse, &new)) in coarse.iter_mut().zip(new).enumerate() {
            let mut totals = read::<S, C>(simd, coarse) + step::<S, C>(simd, new >> 4);
            let bins = &mut fine[usize::from(new >> 4) * pitch + x];
            (read::<S, C>(simd, bins) + step::<S, C>(simd, new)).store_slice(bins);
            if let Some(old) = old.map(|old| old[x]) {
                totals -= step::<S, C>(simd, old >> 4);
                let bins = &mut fine[usize::from(old >> 4) * pitch + x];
                (read::<S, C>(simd, bins) - step::<S, C>(simd, old)).store_slice(bins);
            }
            totals.store_slice(coarse);
        }
    }

    /// For the box of `width` columns that starts at each place of `results`.
    #[inline(always)]
    pub fn find<S: Simd, C: Count>(&self, simd: S, width: usize, rank: u32, results: &mut [Found]) {
        let (fine, coarse) = self.counts.get::<C>().as_chunks().0.split_at(BINS * self.pitch);
        let mut totals = total::<S, C>(simd, &coarse[..width - 1]);
        // The fine bins of each coarse one, and the end of the box that they were last needed for.
        let (mut details, mut ends) = ([totals; BINS], [0; BINS]);
        let edges = coarse.iter().zip(&coarse[width - 1..]);
        for (x, (result, (first, last))) in results.iter_mut().zip(edges).enumerate() {
            totals += read(simd, last);
            let (bin, rank) = locate::<S, C>(totals, rank as i32);
            totals -= read(simd, first);
            let (columns, end, was) = (&fine[bin * self.pitch..], x + width, ends[bin]);
            let mut detail = details[bin];
            if was == end - 1 && x > 0 {
                detail += read(simd, &columns[was]) - read(simd, &columns[x - 1]);
            } else if 2 * (end - was) < width {
                detail += total(simd, &columns[was..end]) - total(simd, &columns[was - width..x]);
            } else {
                detail = total(simd, &columns[x..end]);
            }
            (details[bin], ends[bin]) = (detail, end);
            let (fine_bin, rank) = locate::<S, C>(detail, rank);
            *result = Found { code: (bin * BINS + fine_bin) as u8, rank: rank as u32 };
        }
    }
}
