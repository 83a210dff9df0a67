//! One line whose pixels are neighbours in memory: searches, until they get long, then brackets.

use super::brackets::Brackets;
use super::search::{BLOCK, Place, search};
use super::{Axis, Field};

/// From about here on, brackets are cheaper than a search.
const MOST_STEPS: usize = 48;

/// Around the input there is no source.
const MARGIN: usize = MOST_STEPS.next_multiple_of(BLOCK) + BLOCK;

pub struct Line {
    axis: Axis,
    input: Field,
    result: Field,
    brackets: Brackets,
    /// Lines that follow each other are alike, so a search that failed is not tried again at once.
    searches_to_skip: usize,
}

const SEARCHES_SKIPPED: usize = 7;

impl Line {
    pub fn new<const LABELS: bool>(axis: Axis) -> Self {
        let input = Field::new::<LABELS>(axis.length + 2 * MARGIN);
        let result = Field::new::<LABELS>(axis.length.next_multiple_of(BLOCK));
        Self { axis, input, result, brackets: Brackets::default(), searches_to_skip: 0 }
    }

    #[inline(always)]
    pub fn input(&mut self) -> (&mut [f32], &mut [u32]) {
        self.input.part(MARGIN, self.axis.length)
    }

    /// The results, of which those beyond the limit are only known to be so.
    pub fn spread<const LABELS: bool>(&mut self) -> (&mut [f32], &mut [u32]) {
        let length = self.axis.length;
        let tries = self.searches_to_skip == 0;
        let done = if tries { self.search::<LABELS>() } else { 0 };
        if done < length {
            let input = self.input.part(MARGIN, length + BLOCK);
            self.brackets.spread::<LABELS>(
                self.axis,
                (input.0, input.1),
                done / BLOCK,
                &mut self.result,
            );
            self.searches_to_skip = if tries && done == 0 {
                SEARCHES_SKIPPED
            } else {
                self.searches_to_skip.saturating_sub(1)
            };
        }
        self.result.part(0, length)
    }

    /// Gives the pixels that are done.
    fn search<const LABELS: bool>(&mut self) -> usize {
        let (axis, mut done) = (self.axis, 0);
        vectorized!(simd => while done < axis.length {
            let pixels = axis.length - done;
            let place = Place { start: MARGIN + done, pixels, stride: 1, room: [done + BLOCK - 1, pixels - 1] };
            let Some(block) = search::<_, LABELS>(simd, &self.input, axis, place, MOST_STEPS) else { break };
            block.store(&mut self.result, done);
            done += BLOCK;
        });
        done
    }
}
