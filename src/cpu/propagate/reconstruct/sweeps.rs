//! The part of a reconstruction that goes a row at a time, in SIMD.

use std::ops::Range;

use super::Rise;
use crate::cpu::memory::{filled, push};
use crate::cpu::propagate::around::moved;
use crate::image::Shape;
use crate::interrupt;
use crate::primitive::components::Connectivity;
use crate::primitive::propagate::neighbours;

/// Sweeps end once one raises less than a pixel in so many. The heap then does the rest for less.
const PIXELS_A_RISE: usize = 256;
const PIXELS_A_RISE_AT_SEAMS: usize = 32;
const MOST_SWEEPS: usize = 16;
const LANES: usize = 16;

/// Whole rows that one thread has to itself, and its room for [`Rows::find_largest`].
struct Band<'a> {
    values: &'a mut [u32],
    first_row: usize,
    largest: Vec<u32>,
}

pub struct Rows<'a> {
    shape: Shape,
    ceilings: &'a [u32],
    /// The offsets to the rows that touch a row.
    touching: Vec<[isize; 3]>,
    has_diagonals: bool,
}

impl<'a> Rows<'a> {
    pub fn new(shape: Shape, ceilings: &'a [u32], connectivity: Connectivity) -> Self {
        let mut touching = neighbours(connectivity, shape);
        touching.retain(|&[_, _, dx]| dx == 0);
        Self { shape, ceilings, touching, has_diagonals: connectivity == Connectivity::Box }
    }

    /// The index of the first pixel in each row that touches this one.
    #[inline(always)]
    fn starts_around(&self, row: usize) -> impl Iterator<Item = usize> {
        let place = [row / self.shape.height, row % self.shape.height, 0];
        self.touching.iter().filter_map(move |&offset| moved(place, offset, self.shape))
    }

    /// Fills `largest` with the maximum of the rows from `starts`, after a 0 and before another.
    #[inline(always)]
    fn find_largest(
        &self,
        values: &[u32],
        starts: impl Iterator<Item = usize>,
        largest: &mut [u32],
    ) {
        largest.fill(0);
        for start in starts {
            for (most, &value) in largest[1..].iter_mut().zip(&values[start..][..self.shape.width])
            {
                *most = value.max(*most);
            }
        }
    }

    /// What the rows in `largest` offer to the pixel before, at and after each place.
    #[inline(always)]
    fn offers<'b>(&self, largest: &'b [u32]) -> [&'b [u32]; 3] {
        let reach = usize::from(self.has_diagonals);
        [1 - reach, 1, 1 + reach].map(|first| &largest[first..][..self.shape.width])
    }

    pub fn sweep_while_it_pays(&self, values: &mut [u32], first_row: usize) {
        let (rows, few) = (values.len() / self.shape.width, values.len() / PIXELS_A_RISE);
        let mut band = Band { values, first_row, largest: filled(0, self.shape.width + 2) };
        for sweep in 0..MOST_SWEEPS {
            let rises = vectorized!(_ => self.sweep(&mut band, 0..rows, sweep % 2 == 0));
            if sweep > 0 && rises <= few {
                return;
            }
        }
    }

    /// Sweeps on from each seam between bands, a row or a plane at a time, while much of it rises.
    pub fn sweep_across_seams(&self, values: &mut [u32], band_rows: usize) {
        let (rows, width) = (self.shape.rows(), self.shape.width);
        let layer = if self.shape.depth == 1 { 1 } else { self.shape.height };
        let mut whole = Band { values, first_row: 0, largest: filled(0, width + 2) };
        let mut pays = |rows: Range<usize>, goes_down| {
            let few = rows.len() * width / PIXELS_A_RISE_AT_SEAMS;
            vectorized!(_ => self.sweep(&mut whole, rows, goes_down)) > few
        };
        let seams = (band_rows..rows).step_by(band_rows);
        let mut row = 0;
        for seam in seams.clone() {
            row = row.max(seam);
            while row < rows && pays(row..rows.min(row + layer), true) {
                row += layer;
            }
        }
        row = rows;
        for seam in seams.rev() {
            row = row.min(seam);
            while row > 0 && pays(row.saturating_sub(layer)..row, false) {
                row = row.saturating_sub(layer);
            }
        }
    }

    /// Raises rows of a band from those that come before them, and then along themselves. Counts
    /// the rises of the first kind.
    #[inline(always)]
    fn sweep(&self, band: &mut Band, rows: Range<usize>, goes_down: bool) -> usize {
        let Band { values, first_row, largest } = band;
        let (width, first, mut rises) = (self.shape.width, *first_row * self.shape.width, 0);
        for step in 0..rows.len() {
            interrupt::check();
            let row = if goes_down { rows.start + step } else { rows.end - 1 - step };
            let own = row * width;
            let passed = if goes_down { 0..own } else { own + width..values.len() };
            let starts =
                self.starts_around(*first_row + row).map(|start| start.wrapping_sub(first));
            self.find_largest(values, starts.filter(|start| passed.contains(start)), largest);
            let line = &mut values[own..][..width];
            let ceilings = &self.ceilings[first + own..][..width];
            let [before, at, after] = self.offers(largest);
            let mut from_across = 0u32;
            for x in 0..width {
                let offer = before[x].max(at[x]).max(after[x]).min(ceilings[x]);
                from_across += u32::from(offer > line[x]);
                line[x] = line[x].max(offer);
            }
            rises += from_across as usize;
            raise_along(line, ceilings);
        }
        rises
    }

    /// The pixels that another row can raise. Sweeps leave none that their own row can.
    #[inline(always)]
    pub fn possible_rises(&self, values: &[u32], rows: Range<usize>) -> Vec<Rise> {
        let width = self.shape.width;
        let (mut largest, mut gains, mut rises) =
            (filled(0, width + 2), filled(0, width), Vec::new());
        for row in rows {
            interrupt::check();
            self.find_largest(values, self.starts_around(row), &mut largest);
            let (line, ceilings) =
                (&values[row * width..][..width], &self.ceilings[row * width..][..width]);
            let ([before, at, after], gains) = (self.offers(&largest), &mut gains[..width]);
            for x in 0..width {
                let offer = before[x].max(at[x]).max(after[x]).min(ceilings[x]);
                gains[x] = if offer > line[x] { offer } else { 0 };
            }
            for (chunk, start) in gains.chunks(LANES).zip((row * width..).step_by(LANES)) {
                if chunk.iter().fold(0, |any, gain| any | gain) != 0 {
                    let found = chunk.iter().copied().zip(start..).filter(|&(gain, _)| gain != 0);
                    found.for_each(|rise| push(&mut rises, rise));
                }
            }
        }
        rises
    }
}

/// Forth and back. Going pixel by pixel is slow, so stretches in which nothing rises are skipped.
#[inline(always)]
fn raise_along(line: &mut [u32], ceilings: &[u32]) {
    let pairs = line.len() - 1;
    let any_rises = |line: &[u32], from: usize, to: usize| {
        let whole = |values: &[u32], first: usize| values[first..].first_chunk::<LANES>().copied();
        let (Some(offers), Some(own), Some(ceilings)) =
            (whole(line, from), whole(line, to), whole(ceilings, to))
        else {
            return true;
        };
        (0..LANES).fold(false, |any, lane| any | (offers[lane].min(ceilings[lane]) > own[lane]))
    };
    for first in (0..pairs).step_by(LANES) {
        if any_rises(line, first, first + 1) {
            let (mut offer, stretch) = (line[first], first + 1..line.len().min(first + 1 + LANES));
            for (value, &ceiling) in line[stretch.clone()].iter_mut().zip(&ceilings[stretch]) {
                offer = offer.min(ceiling).max(*value);
                *value = offer;
            }
        }
    }
    for first in (0..pairs).step_by(LANES).rev() {
        if any_rises(line, first + 1, first) {
            let stretch = first..pairs.min(first + LANES);
            let mut offer = line[stretch.end];
            for (value, &ceiling) in line[stretch.clone()].iter_mut().zip(&ceilings[stretch]).rev()
            {
                offer = offer.min(ceiling).max(*value);
                *value = offer;
            }
        }
    }
}
