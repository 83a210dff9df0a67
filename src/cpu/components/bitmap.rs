//! The foreground as one bit a pixel, with an index of its runs.

use super::for_each_band;
use crate::cpu::bits::{FLAG_BYTES, pack_row};
use crate::cpu::memory::{HostMemory, Scratch, pixels};
use crate::cpu::output::Output;
use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::image::{Image, Shape};

pub struct Bitmap {
    pub shape: Shape,
    pub words_per_row: usize,
    pub runs: usize,
    /// A word of zeros, then the rows. Each starts a new word and ends with at least one 0, so the
    /// words can be taken as one long row.
    words: Image,
    /// For each word, the number of runs that start before it.
    runs_before: HostMemory,
}

#[derive(Clone, Copy)]
pub struct Word {
    pub bits: u64,
    /// Every pixel replaced by its left neighbour.
    pub left: u64,
}

impl Word {
    #[inline(always)]
    pub fn after(previous: u64, bits: u64) -> Self {
        Self { bits, left: bits << 1 | previous >> 63 }
    }

    #[inline(always)]
    pub fn starts(self) -> u64 {
        self.bits & !self.left
    }
}

#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub bits: &'a [u64],
    pub runs_before: &'a [u32],
}

impl Words<'_> {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Word {
        Word::after(self.bits[index - 1], self.bits[index])
    }

    /// The last run that starts at or before a pixel.
    #[inline(always)]
    pub fn run_at(&self, index: usize, bit: u32) -> u32 {
        self.runs_before[index] + (self.get(index).starts() << (63 - bit)).count_ones() - 1
    }
}

impl Bitmap {
    pub fn pack(image: &Image) -> Result<Self> {
        let shape = image.shape;
        let words_per_row = shape.width / 64 + 1;
        let word_count = 1 + shape.rows() * words_per_row;
        let output = Output::new(DType::U8, Shape::line(8 * word_count))?;
        // SAFETY: no other thread has the output yet.
        unsafe { output.part::<u64>(0, 1)[0] = 0 };
        let row_bytes = shape.width * image.dtype.size();
        for_each_band(shape, |rows| {
            // SAFETY: each band is given to one thread.
            let words =
                unsafe { output.part(1 + rows.start * words_per_row, rows.len() * words_per_row) };
            let source = &pixels::<u8>(image)[rows.start * row_bytes..rows.end * row_bytes];
            let mut flags = Scratch::new::<u8>(FLAG_BYTES);
            vectorized!(simd => {
                let rows = source.chunks_exact(row_bytes).zip(words.chunks_exact_mut(words_per_row));
                for (row, words) in rows {
                    words[words_per_row - 1] = 0;
                    pack_row(simd, row, image.dtype, words, flags.get_mut());
                }
            });
        });
        let words = output.finish();
        let mut runs_before = HostMemory::new(4 * word_count)?;
        let runs = vectorized!(_ => index_runs(pixels(&words), runs_before.as_mut_slice()));
        if u32::try_from(runs).is_err() {
            let cause =
                format!("cannot label {runs} runs of foreground; the limit is {}", u32::MAX);
            return Err(Error::Argument(cause));
        }
        Ok(Self { shape, words_per_row, runs, words, runs_before })
    }

    pub fn words(&self) -> Words<'_> {
        Words { bits: pixels(&self.words), runs_before: self.runs_before.as_slice() }
    }

    #[inline(always)]
    pub fn first_word(&self, row: usize) -> usize {
        1 + row * self.words_per_row
    }

    pub fn has_background(&self) -> bool {
        let count = |row: &[u64]| row.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        self.words().bits[1..].chunks(self.words_per_row).any(|row| count(row) < self.shape.width)
    }
}

/// Returns the number of runs.
#[inline(always)]
fn index_runs(words: &[u64], runs_before: &mut [u32]) -> usize {
    let (mut runs, mut previous) = (0, 0);
    for (&bits, runs_before) in words.iter().zip(runs_before) {
        *runs_before = runs as u32;
        runs += Word::after(previous, bits).starts().count_ones() as usize;
        previous = bits;
    }
    runs
}
