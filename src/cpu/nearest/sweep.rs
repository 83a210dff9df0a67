//! The first axis. Its lines lie side by side, and each is cut into words of a bit for each pixel.

#![expect(clippy::needless_range_loop, reason = "loops over indices are vectorised most surely")]

use std::hint::select_unpredictable;
use std::ops::Range;

use super::Axis;
use crate::cpu::memory::pixels;
use crate::cpu::output::Output;
use crate::cpu::threads::{self, nth_range};
use crate::dtype::{DType, Pixel};
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::nearest::square_of;

/// As many as a float32 holds exactly, so that its exponent tells the highest bit.
const WORD_BITS: usize = 24;

/// The lines in a task.
const STRIP: usize = 1024;

pub struct Sweep {
    axis: Axis,
    lines: usize,
    /// For each word of each line: its sources.
    bits: Image,
    /// The position of the last source in earlier words, or of the first in later ones. It is
    /// infinite if there is none.
    before: Image,
    after: Image,
}

#[inline(always)]
fn highest_bit(bits: u32) -> f32 {
    (((bits as i32 as f32).to_bits() >> 23) as i32 - 127) as f32
}

#[inline(always)]
fn lowest_bit(bits: u32) -> f32 {
    highest_bit(bits & bits.wrapping_neg())
}

impl Sweep {
    pub fn new<T: Pixel, const LABELS: bool>(image: &Image, axis: Axis) -> Result<Self> {
        let (source, lines) = (pixels::<T>(image), image.shape.pixels() / axis.length);
        let (words, strips) = (axis.length.div_ceil(WORD_BITS), lines.div_ceil(STRIP));
        let table = |dtype| Output::new(dtype, Shape::line(words * lines));
        let (bits, before, after) = (table(DType::U32)?, table(DType::F32)?, table(DType::F32)?);

        threads::for_each(
            threads::count_for(source.len()),
            words * strips,
            || (),
            |(), task| {
                let (word, strip) = (task / strips, nth_range(task % strips, STRIP, lines));
                // SAFETY: each word of each strip is given to one thread.
                let bits = unsafe { bits.part::<u32>(word * lines + strip.start, strip.len()) };
                bits.fill(0);
                vectorized!(_ => for (bit, position) in nth_range(word, WORD_BITS, axis.length).enumerate() {
                    let pixels = &source[position * lines + strip.start..][..bits.len()];
                    for line in 0..bits.len() {
                        bits[line] |= u32::from((pixels[line].to_i64() as u32 != 0) == LABELS) << bit;
                    }
                });
            },
        );
        let bits = bits.finish();

        threads::for_each(
            threads::count_for(words * lines),
            2 * strips,
            || (),
            |(), task| {
                let (backward, strip) = (task % 2 == 1, nth_range(task / 2, STRIP, lines));
                let carried = &mut [f32::INFINITY; STRIP][..strip.len()];
                vectorized!(_ => for turn in 0..words {
                    let (word, table) = if backward { (words - 1 - turn, &after) } else { (turn, &before) };
                    let start = word * lines + strip.start;
                    // SAFETY: each strip of each table is given to one thread.
                    unsafe { table.part(start, strip.len()) }.copy_from_slice(carried);
                    let all_bits = &pixels::<u32>(&bits)[start..][..carried.len()];
                    for line in 0..carried.len() {
                        let bits = all_bits[line];
                        let bit = if backward { lowest_bit(bits) } else { highest_bit(bits) };
                        carried[line] = select_unpredictable(bits != 0, (word * WORD_BITS) as f32 + bit, carried[line]);
                    }
                });
            },
        );
        Ok(Self { axis, lines, bits, before: before.finish(), after: after.finish() })
    }

    fn words(&self, position: usize, lines: Range<usize>) -> Words<'_> {
        let start = position / WORD_BITS * self.lines + lines.start;
        Words {
            bits: &pixels(&self.bits)[start..][..lines.len()],
            before: &pixels(&self.before)[start..][..lines.len()],
            after: &pixels(&self.after)[start..][..lines.len()],
            bit: (position % WORD_BITS) as u32,
            position: position as f32,
        }
    }

    /// The squares at one position of the lines from `first_line` on. Those beyond the limit are
    /// infinite.
    pub fn read(&self, position: usize, first_line: usize, squares: &mut [f32]) {
        let words = self.words(position, first_line..first_line + squares.len());
        vectorized!(_ => words.squares(self.axis, squares));
    }

    /// Gives every pixel the id of its line's nearest source.
    pub fn write_ids(&self, labels: &[u32], ids: &Output) {
        let (lines, length) = (self.lines, self.axis.length);
        let strips = lines.div_ceil(STRIP);
        let tasks = length.div_ceil(WORD_BITS) * strips;
        let new_carried = || [0; STRIP];
        threads::for_each(threads::count_for(labels.len()), tasks, new_carried, |carried, task| {
            let positions = nth_range(task / strips, WORD_BITS, length);
            let strip = nth_range(task % strips, STRIP, lines);
            let carried = &mut carried[..strip.len()];
            let carry_in = |sources: &[f32], carried: &mut [u32]| {
                for line in 0..carried.len() {
                    let (source, line_start) = (sources[line], &labels[strip.start + line..]);
                    carried[line] = if source.is_finite() {
                        line_start[source as u32 as usize * lines]
                    } else {
                        0
                    };
                }
            };
            let own = |position: usize| &labels[position * lines..][strip.clone()];
            // SAFETY: each word of each strip is given to one thread.
            let row =
                |position: usize| unsafe { ids.part(position * lines + strip.start, strip.len()) };

            let words = self.words(positions.start, strip.clone());
            carry_in(words.before, carried);
            vectorized!(_ => for position in positions.clone() {
                carry(own(position), carried);
                row(position).copy_from_slice(carried);
            });
            carry_in(words.after, carried);
            vectorized!(_ => for position in positions.clone().rev() {
                carry(own(position), carried);
                self.words(position, strip.clone()).choose_ids(carried, row(position));
            });
        });
    }
}

#[inline(always)]
fn carry(own: &[u32], carried: &mut [u32]) {
    let own = &own[..carried.len()];
    for line in 0..carried.len() {
        carried[line] = select_unpredictable(own[line] != 0, own[line], carried[line]);
    }
}

/// Those of neighbouring lines, seen from one position in them.
#[derive(Clone, Copy)]
struct Words<'a> {
    bits: &'a [u32],
    before: &'a [f32],
    after: &'a [f32],
    bit: u32,
    position: f32,
}

impl Words<'_> {
    /// Lets the compiler see that no index is out of bounds.
    #[inline(always)]
    fn cut_to(self, lines: usize) -> Self {
        Self {
            bits: &self.bits[..lines],
            before: &self.before[..lines],
            after: &self.after[..lines],
            ..self
        }
    }

    /// To the nearest source backward, and forward.
    #[inline(always)]
    fn steps(self, line: usize) -> (f32, f32) {
        let (behind, ahead) =
            (self.bits[line] & ((2 << self.bit) - 1), self.bits[line] >> self.bit);
        let (far_back, far_on) =
            ((self.position - self.before[line]).abs(), self.after[line] - self.position);
        (
            select_unpredictable(behind != 0, self.bit as f32 - highest_bit(behind), far_back),
            select_unpredictable(ahead != 0, lowest_bit(ahead), far_on),
        )
    }

    #[inline(always)]
    fn squares(self, axis: Axis, squares: &mut [f32]) {
        let words = self.cut_to(squares.len());
        for line in 0..squares.len() {
            let (back, on) = words.steps(line);
            let square = square_of(axis.size, select_unpredictable(on < back, on, back));
            squares[line] = select_unpredictable(square <= axis.limit, square, f32::INFINITY);
        }
    }

    /// `ids` are those of the sources backward, until the nearer ones replace them.
    #[inline(always)]
    fn choose_ids(self, ids_ahead: &[u32], ids: &mut [u32]) {
        let (words, ids_ahead) = (self.cut_to(ids.len()), &ids_ahead[..ids.len()]);
        for line in 0..ids.len() {
            let (back, on) = words.steps(line);
            let behind = select_unpredictable(back <= on, ids[line], 0);
            ids[line] = behind.max(select_unpredictable(on <= back, ids_ahead[line], 0));
        }
    }
}
