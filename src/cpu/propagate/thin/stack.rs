//! Thinning a stack, in the words near a recent change.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::EVEN_COLUMNS;
use crate::cpu::bits::{WORD_BITS, pack_bytes, set_bits, unpack};
use crate::cpu::memory::{collected, filled, pixels, push};
use crate::cpu::output::Output;
use crate::cpu::threads::{self, nth_range};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::propagate::is_removable;

const SIDES: u8 = 6;
const WORDS_A_TASK: usize = 512;
const WORK_PER_WORD: usize = 512;

/// The image within a rim of empty words, so that each of its own has all neighbours.
struct Bitmap {
    words: Vec<AtomicU64>,
    shape: Shape,
    row_words: usize,
    plane_words: usize,
}

/// Pixels of one word.
#[derive(Clone, Copy)]
struct Bits {
    word: usize,
    bits: u64,
}

pub fn thin(mask: &Image) -> Result<Image> {
    let bitmap = Bitmap::of(mask);
    // A word rests once each side has had a turn since the last change near it.
    let mut turns_left = filled(0u8, bitmap.words.len());
    let mut awake = collected((0..bitmap.words.len()).filter(|&word| bitmap.word(word) != 0));
    awake.iter().for_each(|&word| turns_left[word] = SIDES);
    for side in (0..SIDES).cycle() {
        let removed = bitmap.peel(&awake, side);
        awake.retain(|&word| {
            turns_left[word] -= 1;
            turns_left[word] > 0
        });
        for change in removed {
            bitmap.for_each_word_near(change, |word| {
                if bitmap.word(word) != 0 && std::mem::replace(&mut turns_left[word], SIDES) == 0 {
                    push(&mut awake, word);
                }
            });
        }
        if awake.is_empty() {
            break;
        }
    }
    bitmap.to_image()
}

impl Bitmap {
    fn of(mask: &Image) -> Self {
        let shape = mask.shape;
        let row_words = shape.width.div_ceil(WORD_BITS) + 1;
        let plane_words = row_words * (shape.height + 1);
        let mut bitmap = Self { words: Vec::new(), shape, row_words, plane_words };
        let length = 2 * bitmap.row_start(0) + shape.depth * plane_words;
        bitmap.words = collected((0..length).map(|_| AtomicU64::new(0)));
        bitmap.for_each_row(|row, words| {
            let line = &pixels::<u8>(mask)[row * shape.width..][..shape.width];
            vectorized!(simd => for (word, bytes) in words.iter().zip(line.chunks(WORD_BITS)) {
                let mut packed = [0];
                pack_bytes(simd, bytes, &mut packed);
                word.store(packed[0], Relaxed);
            });
        });
        bitmap
    }

    fn to_image(&self) -> Result<Image> {
        let (output, width) = (Output::new(DType::U8, self.shape)?, self.shape.width);
        self.for_each_row(|row, words| {
            // SAFETY: each row is given to one thread.
            let line = unsafe { output.part::<u8>(row * width, width) };
            vectorized!(simd => unpack(simd, words.iter().map(|word| word.load(Relaxed)), line));
        });
        Ok(output.finish())
    }

    fn for_each_row(&self, visit: impl Fn(usize, &[AtomicU64]) + Sync) {
        let (rows, step) = (self.shape.rows(), WORDS_A_TASK.div_ceil(self.row_words));
        let visit_rows = |(): &mut (), task| {
            for row in nth_range(task, step, rows) {
                visit(row, &self.words[self.row_start(row)..]);
            }
        };
        let threads = threads::count_for(self.shape.pixels());
        threads::for_each(threads, rows.div_ceil(step), || (), visit_rows);
    }

    fn row_start(&self, row: usize) -> usize {
        let rim = self.plane_words + self.row_words + 1;
        rim + row / self.shape.height * self.plane_words + row % self.shape.height * self.row_words
    }

    /// The lowest bits of a word's z and y.
    fn row_parity(&self, word: usize) -> usize {
        let own = word - self.row_start(0);
        own / self.plane_words % 2 * 2 + own % self.plane_words / self.row_words % 2
    }

    #[inline(always)]
    fn word(&self, word: usize) -> u64 {
        self.words[word].load(Relaxed)
    }

    /// For each pixel of a word: the one before it along x, itself, and the one after it.
    #[inline(always)]
    fn along_x(&self, word: usize) -> [u64; 3] {
        let own = self.word(word);
        [own << 1 | self.word(word - 1) >> 63, own, own >> 1 | self.word(word + 1) << 63]
    }

    fn for_each_word_near(&self, Bits { word, bits }: Bits, mut visit: impl FnMut(usize)) {
        let corner = word - self.plane_words - self.row_words;
        for z in 0..3 {
            for y in 0..3 {
                let middle = corner + z * self.plane_words + y * self.row_words;
                (middle - (bits & 1) as usize..middle + 1 + (bits >> 63) as usize)
                    .for_each(&mut visit);
            }
        }
    }

    /// Takes one side's turn in these words, and returns the pixels that went.
    fn peel(&self, awake: &[usize], side: u8) -> Vec<Bits> {
        let marked = self.nonempty(awake, |&word| {
            let exposed = self.word(word) & !self.neighbours_on(side, word);
            self.removable_among(Bits { word, bits: exposed })
        });
        let mut by_parity: [Vec<Bits>; 8] = Default::default();
        for Bits { word, bits } in marked {
            let row_parity = self.row_parity(word);
            for (odd, bits) in [bits & EVEN_COLUMNS, bits & !EVEN_COLUMNS].into_iter().enumerate() {
                if bits != 0 {
                    push(&mut by_parity[2 * row_parity + odd], Bits { word, bits });
                }
            }
        }
        let remove = |&candidates: &Bits| {
            let gone = self.removable_among(candidates);
            self.words[gone.word].store(self.word(gone.word) ^ gone.bits, Relaxed);
            gone
        };
        collected(by_parity.iter().flat_map(|marked| self.nonempty(marked, remove)))
    }

    /// What `find` gives for the items, where that is any pixel.
    fn nonempty<T: Sync, Find: Fn(&T) -> Bits + Sync>(
        &self,
        items: &[T],
        find: Find,
    ) -> impl Iterator<Item = Bits> + use<T, Find> {
        let threads = threads::count_for(items.len() * WORK_PER_WORD);
        let found = threads::map(threads, items.len().div_ceil(WORDS_A_TASK), |task| {
            let share = &items[nth_range(task, WORDS_A_TASK, items.len())];
            collected(share.iter().map(&find).filter(|found| found.bits != 0))
        });
        found.into_iter().flatten()
    }

    #[inline(always)]
    fn neighbours_on(&self, side: u8, word: usize) -> u64 {
        match side {
            0 => self.word(word - self.row_words),
            1 => self.word(word + self.row_words),
            2 => self.along_x(word)[0],
            3 => self.along_x(word)[2],
            4 => self.word(word - self.plane_words),
            _ => self.word(word + self.plane_words),
        }
    }

    #[inline(always)]
    fn removable_among(&self, candidates: Bits) -> Bits {
        let Bits { word, bits } = candidates;
        let plane = |word: usize| {
            [word - self.row_words, word, word + self.row_words].map(|word| self.along_x(word))
        };
        if bits == 0 {
            return candidates;
        }
        let planes = [word - self.plane_words, word, word + self.plane_words].map(plane);
        let neighbours = planes.as_flattened().as_flattened();
        let cube = |bit: usize| {
            neighbours.iter().rev().fold(0, |cube, bits| cube << 1 | (bits >> bit & 1) as u32)
        };
        let removable = set_bits(bits).filter(|&bit| is_removable(cube(bit)));
        Bits { word, bits: removable.fold(0, |bits, bit| bits | 1 << bit) }
    }
}
