//! Filling holes: the outside floods the background, 64 pixels at a time.

use std::ops::Range;

use crate::cpu::TASK_PIXELS;
use crate::cpu::bits::{FLAG_BYTES, WORD_BITS, pack_row, unpack};
use crate::cpu::memory::{HostMemory, Scratch, push};
use crate::cpu::neighbourhood::Rows;
use crate::cpu::output::{Output, Store};
use crate::cpu::threads::{self, nth_range};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::interrupt;

/// Words between two questions for an interrupt.
const STRETCH: usize = 1 << 14;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Word {
    /// Background that the flood has not reached.
    dry: u64,
    wet: u64,
}

const OUTSIDE: Word = Word { dry: 0, wet: u64::MAX };

/// Outside lies before each row, plane and stack, and after the last.
struct Layout {
    shape: Shape,
    row_words: usize,
    /// What a step along y and along z adds to an index, or 0 without that axis.
    strides: [usize; 2],
    rim: usize,
}

impl Layout {
    fn new(shape: Shape, axes: usize) -> Self {
        let row_words = shape.width / WORD_BITS + 1;
        let strides = [
            if axes > 1 { row_words } else { 0 },
            if axes > 2 { row_words * (shape.height + 1) } else { 0 },
        ];
        Self { shape, row_words, strides, rim: strides[0].max(strides[1]) + 1 }
    }

    fn row(&self, row: usize) -> Range<usize> {
        let start = self.rim + (row + row / self.shape.height) * self.row_words;
        start..start + self.row_words
    }

    fn inner(&self) -> Range<usize> {
        self.rim..self.row(self.shape.rows() - 1).end
    }

    fn for_each_band<State: Send>(
        &self,
        new_state: impl Fn() -> State + Sync,
        run: impl Fn(&mut State, Range<usize>) + Sync,
    ) {
        let (rows, step) = (self.shape.rows(), TASK_PIXELS.div_ceil(self.shape.width));
        let threads = threads::count_for(self.shape.pixels() / 2);
        threads::for_each(threads, rows.div_ceil(step), new_state, |state, task| {
            run(state, nth_range(task, step, rows));
        });
    }
}

pub fn fill(mask: &Image, axes: usize, dtype: DType) -> Result<Image> {
    let (layout, width) = (Layout::new(mask.shape, axes), mask.shape.width);
    let mut memory = packed(mask, &layout)?;
    flood(memory.as_mut_slice(), &layout);
    let (words, output) = (memory.as_slice::<Word>(), Output::new(dtype, mask.shape)?);
    let new_state = || (Scratch::new::<u8>(width), Store::new(&output, width));
    layout.for_each_band(new_state, |(flags, store), rows| {
        let flags = &mut flags.get_mut()[..width];
        vectorized!(simd => for row in rows {
            unpack(simd, words[layout.row(row)].iter().map(|word| !word.wet), flags);
            // SAFETY: each band is given to one thread.
            unsafe { store.put_at_once(row * width, flags, DType::U8) };
        });
    });
    Ok(output.finish())
}

fn packed(mask: &Image, layout: &Layout) -> Result<HostMemory> {
    let (inner, Shape { height, width, .. }) = (layout.inner(), mask.shape);
    let length = inner.end + layout.rim;
    let output = Output::new(DType::U8, Shape::line(length * size_of::<Word>()))?;
    // SAFETY: each word is written for one row, or as part of the rim.
    let part = |words: Range<usize>| unsafe { output.part::<Word>(words.start, words.len()) };
    let (source, beyond_row) = (Rows::of(mask), u64::MAX << (width % WORD_BITS));
    let new_state = || (Scratch::new::<u64>(layout.row_words), Scratch::new::<u8>(FLAG_BYTES));
    layout.for_each_band(new_state, |(objects, flags), rows| {
        vectorized!(simd => for row in rows {
            pack_row(simd, source.part(row, 0..width), mask.dtype, objects.get_mut(), flags.get_mut());
            let words = part(layout.row(row));
            for (word, &objects) in words.iter_mut().zip(objects.get::<u64>()) {
                *word = Word { dry: !objects, wet: 0 };
            }
            let last = &mut words[layout.row_words - 1];
            *last = Word { dry: last.dry & !beyond_row, wet: beyond_row };
            if row > 0 && row.is_multiple_of(height) {
                part(layout.row(row - 1).end..layout.row(row).start).fill(OUTSIDE);
            }
        });
    });
    part(0..inner.start).fill(OUTSIDE);
    part(inner.end..length).fill(OUTSIDE);
    Ok(output.into_memory())
}

/// A sweep each way reaches nearly all. The words that then can still gain go on a stack.
fn flood(words: &mut [Word], layout: &Layout) {
    let (inner, [row, plane]) = (layout.inner(), layout.strides);
    let mut waiting = Vec::new();
    for index in inner.clone() {
        if index % STRETCH == 0 {
            interrupt::check();
        }
        soak(words, index, layout.strides);
    }
    for start in inner.rev() {
        let mut next = Some(start);
        while let Some(index) = next {
            if index % STRETCH == 0 {
                interrupt::check();
            }
            let gained = soak(words, index, layout.strides);
            if gained != 0 {
                let along = [(index + 1, gained >> 63), (index - 1, gained << 63)];
                let across = [index + row, index - row, index + plane, index - plane];
                for (other, bits) in along.into_iter().chain(across.map(|other| (other, gained))) {
                    if other >= start && words[other].dry & bits != 0 {
                        push(&mut waiting, other);
                    }
                }
            }
            next = waiting.pop();
        }
    }
}

/// Lets the flood into a word from all sides, and returns the pixels that it took.
#[inline(always)]
fn soak(words: &mut [Word], index: usize, [row, plane]: [usize; 2]) -> u64 {
    let Word { dry, wet } = words[index];
    if dry == 0 {
        return 0;
    }
    let at = |index: usize| words[index].wet;
    let along = at(index - 1) >> 63 | at(index + 1) << 63 | wet >> 1;
    let mut gained =
        dry & (along | at(index - row) | at(index + row) | at(index - plane) | at(index + plane));
    if gained != 0 && gained != dry {
        // A carry runs up each stretch of dry pixels, and doubling steps run down.
        gained |= (gained.wrapping_add(dry) ^ dry) & dry;
        let mut open = dry;
        for step in [1, 2, 4, 8, 16, 32] {
            gained |= gained >> step & open;
            open &= open >> step;
        }
    }
    words[index] = Word { dry: dry & !gained, wet: wet | gained };
    gained
}
