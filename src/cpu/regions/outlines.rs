//! What lies around a run, as a bit for each pixel that has its id.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use crate::cpu::simd::prefetch_near;
use crate::image::Shape;
use crate::primitive::regions::{LabelRun, Rim, Row, SelfOverlaps};

/// A run is looked at in stretches that fit a word of bits, with a margin on both sides.
const MARGIN: usize = 2;
const STRETCH: usize = 32 - 2 * MARGIN;
/// The middle of a box of 3 × 3 × 3, counted in row-major order.
const MIDDLE: usize = 13;
/// How many runs ahead the rows that no run has looked at yet are asked for.
const AHEAD: usize = 8;

pub struct Labels<'a> {
    pub ids: &'a [u32],
    pub shape: Shape,
}

struct Stretch {
    id: u32,
    corner: [usize; 3],
    /// The bits of its own pixels.
    own: u32,
    /// The bits of the pixels that lie within the image's width.
    inside: u32,
}

#[inline(always)]
fn rim_of(above: u32, own: u32, below: u32) -> u32 {
    own & !(above & below & own << 1 & own >> 1)
}

impl Labels<'_> {
    pub fn add_rims(&self, runs: &[LabelRun], rows: &mut [Rim]) {
        vectorized!(simd => for (index, &run) in runs.iter().enumerate() {
            self.prefetch(runs.get(index + AHEAD), 2 * self.shape.width);
            let mut total = Rim { straight: 0, slanted: 0 };
            for done in (0..run.length as usize).step_by(STRETCH) {
                let stretch = self.stretch(run, done);
                let (top, upper) = (self.matches(simd, &stretch, -2, 0), self.matches(simd, &stretch, -1, 0));
                let (lower, bottom) = (self.matches(simd, &stretch, 1, 0), self.matches(simd, &stretch, 2, 0));
                let middle = self.matches(simd, &stretch, 0, 0);
                let (above, below) = (rim_of(top, upper, middle), rim_of(middle, lower, bottom));
                let own = rim_of(upper, middle, lower);
                let mut rest = own & stretch.own;
                while rest != 0 {
                    let pixel = rest & rest.wrapping_neg();
                    let sides = pixel << 1 | pixel >> 1;
                    let corners = (above & sides).count_ones() + (below & sides).count_ones();
                    let vertical = u32::from(above & pixel != 0) + u32::from(below & pixel != 0);
                    total.add(Rim::of_pixel(corners, (own & sides).count_ones() + vertical));
                    rest ^= pixel;
                }
            }
            rows[run.label as usize].add(total);
        })
    }

    pub fn add_self_overlaps(&self, runs: &[LabelRun], rows: &mut [SelfOverlaps]) {
        let Shape { height, width, .. } = self.shape;
        vectorized!(simd => for (index, &run) in runs.iter().enumerate() {
            self.prefetch(runs.get(index + AHEAD), width);
            self.prefetch(runs.get(index + AHEAD), (height + 1) * width);
            let counts = &mut rows[run.label as usize];
            for done in (0..run.length as usize).step_by(STRETCH) {
                let stretch = self.stretch(run, done);
                for line in MIDDLE / 3..9 {
                    let bits = self.matches(simd, &stretch, line as isize % 3 - 1, line as isize / 3 - 1);
                    for offset in (3 * line).max(MIDDLE + 1)..3 * line + 3 {
                        let shifted = bits >> (offset % 3) & stretch.own >> 1;
                        counts[offset - MIDDLE - 1] += u64::from(shifted.count_ones());
                    }
                }
            }
        })
    }

    /// What the first stretch of a run needs so many pixels further on.
    #[inline(always)]
    fn prefetch(&self, run: Option<&LabelRun>, offset: usize) {
        if let Some(run) = run {
            let first =
                self.ids.as_ptr().wrapping_add(run.start(self.shape) + offset).wrapping_sub(MARGIN);
            [0, 16, 31].into_iter().for_each(|at| prefetch_near(first.wrapping_add(at).addr()));
        }
    }

    /// The one that follows `done` pixels of the run.
    #[inline(always)]
    fn stretch(&self, run: LabelRun, done: usize) -> Stretch {
        let [left, y, z] = run.corner(self.shape);
        let (x, length) = (left as usize + done, STRETCH.min(run.length as usize - done));
        let up_to_the_end = u32::MAX >> 32usize.saturating_sub(self.shape.width - x + MARGIN);
        Stretch {
            id: self.ids[run.start(self.shape)],
            corner: [x, y as usize, z as usize],
            own: ((1 << length) - 1) << MARGIN,
            inside: up_to_the_end & u32::MAX << MARGIN.saturating_sub(x),
        }
    }

    /// In the row at an offset from the stretch's own.
    #[inline(always)]
    fn matches<S: Simd>(&self, simd: S, stretch: &Stretch, dy: isize, dz: isize) -> u32 {
        let ([x, y, z], Shape { depth, height, width }) = (stretch.corner, self.shape);
        let (y, z) = (y.wrapping_add_signed(dy), z.wrapping_add_signed(dz));
        if y >= height || z >= depth {
            return 0;
        }
        let start = ((z * height + y) * width + x).wrapping_sub(MARGIN);
        let bits = match self.ids.get(start..).and_then(|rest| rest.first_chunk::<32>()) {
            Some(block) => {
                let low = u32x16::from_slice(simd, &block[..16]).simd_eq(stretch.id);
                let high = u32x16::from_slice(simd, &block[16..]).simd_eq(stretch.id);
                (low.to_bitmask() | high.to_bitmask() << 16) as u32
            }
            None => self.matches_at_an_end(start, stretch.id),
        };
        bits & stretch.inside
    }

    #[cold]
    fn matches_at_an_end(&self, start: usize, id: u32) -> u32 {
        let has_id = |bit: usize| self.ids.get(start.wrapping_add(bit)) == Some(&id);
        (0..32).fold(0, |bits, bit| bits | u32::from(has_id(bit)) << bit)
    }
}
