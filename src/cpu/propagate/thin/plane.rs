//! Thinning a flat image in tiles of 64 × 16 pixels, whose even and odd rows fill a vector each.
//!
//! A thread takes a strip of tiles. While it changes the rows of one parity, it reads only the
//! others in the strips above and below.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::EVEN_COLUMNS;
use crate::cpu::bits::{WORD_BITS, pack_bytes, set_bits, unpack};
use crate::cpu::memory::{HostMemory, collected, filled, pixels};
use crate::cpu::output::Output;
use crate::cpu::threads;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};

const ROWS: usize = 16;
const SIDES: usize = 4;
/// A look at a tile costs about as much as a simple pass over this many pixels.
const WORK_PER_TILE: usize = 256;

type Half = [u64; ROWS / 2];

/// Tiles, within a rim of empty ones.
struct Tiles(HostMemory);

impl Tiles {
    /// # Safety
    /// The tile must exist, and no other thread may be writing this half.
    #[inline(always)]
    unsafe fn get<S: Simd>(&self, simd: S, tile: usize, parity: usize) -> u64x8<S> {
        // SAFETY: the caller's promise.
        u64x8::from_slice(simd, unsafe { &*self.half(tile, parity) })
    }

    #[inline(always)]
    fn half(&self, tile: usize, parity: usize) -> *mut Half {
        self.0.as_ptr().cast::<Half>().wrapping_add(2 * tile + parity)
    }
}

/// A bit for each tile of 64 in a strip.
#[derive(Default)]
struct Flags {
    /// By the last turn of each side.
    changed: [AtomicU64; SIDES],
    /// For each parity of rows, whether this turn marked any pixel.
    marked: [AtomicU64; 2],
}

struct Thinning {
    shape: Shape,
    mask: Tiles,
    marks: Tiles,
    /// Tiles in a strip, with the one between strips.
    pitch: usize,
    /// Within a rim of empty ones, as the tiles are.
    flags: Vec<Flags>,
    flag_pitch: usize,
}

pub fn thin(mask: &Image) -> Result<Image> {
    let (thinning, strips) = (Thinning::of(mask)?, mask.shape.height.div_ceil(ROWS));
    // A strip rests once each side has had a turn since the last change near it.
    let (mut rests_from, mut awake) = (filled(SIDES, strips + 2), collected(1..strips + 1));
    let (changed_before, mut work) =
        (collected((0..strips + 2).map(|_| AtomicUsize::new(0))), mask.shape.pixels());
    for turn in 0.. {
        let (side, threads) = (turn % SIDES, threads::count_for(work));
        let step = awake.len().div_ceil(8 * threads);
        let in_each = |visit: &(dyn Fn(usize) -> usize + Sync)| {
            let add = |total: &mut usize, task| {
                *total += awake[threads::nth_range(task, step, awake.len())]
                    .iter()
                    .map(|&strip| visit(strip))
                    .sum::<usize>();
            };
            threads::for_each(threads, awake.len().div_ceil(step), || 0, add)
                .into_iter()
                .sum::<usize>()
        };
        work =
            WORK_PER_TILE * in_each(&|strip| vectorized!(simd => thinning.mark(simd, strip, side)));
        for parity in 0..2 {
            in_each(&|strip| {
                if vectorized!(simd => thinning.remove(simd, strip, side, parity)) {
                    changed_before[strip].store(turn + 1, Relaxed);
                }
                0
            });
        }
        let count = awake.len();
        for index in 0..count {
            let strip = awake[index];
            if changed_before[strip].load(Relaxed) == turn + 1 {
                for near in [strip - 1, strip, strip + 1]
                    .into_iter()
                    .filter(|near| (1..=strips).contains(near))
                {
                    if std::mem::replace(&mut rests_from[near], turn + 1 + SIDES) <= turn {
                        awake.push(near);
                    }
                }
            }
        }
        if awake.len() > count {
            awake.sort();
        }
        awake.retain(|&strip| rests_from[strip] > turn + 1);
        if awake.is_empty() {
            break;
        }
    }
    thinning.to_image()
}

impl Thinning {
    fn of(mask: &Image) -> Result<Self> {
        let Shape { height, width, .. } = mask.shape;
        let (strips, columns) = (height.div_ceil(ROWS), width.div_ceil(WORD_BITS));
        let (pitch, flag_pitch) = (columns + 1, columns.div_ceil(WORD_BITS) + 1);
        let bytes = ((strips + 2) * pitch + 2) * size_of::<[Half; 2]>();
        let (tiles, marks) = (Tiles(HostMemory::zeroed(bytes)?), Tiles(HostMemory::new(bytes)?));
        let flags = collected((0..(strips + 2) * flag_pitch + 2).map(|_| Flags::default()));
        let thinning = Self { shape: mask.shape, mask: tiles, marks, pitch, flags, flag_pitch };
        let threads = threads::count_for(mask.shape.pixels() / 2);
        threads::for_each(
            threads,
            strips,
            || filled(0, columns),
            |words, task| {
                vectorized!(simd => for y in threads::nth_range(task, ROWS, height) {
                    pack_bytes(simd, &pixels(mask)[y * width..][..width], words);
                    for (column, &word) in words.iter().enumerate() {
                        // SAFETY: each strip is given to one thread.
                        unsafe { *thinning.word(y, column) = word };
                    }
                });
                for column in 0..columns {
                    let flags =
                        &thinning.flags[thinning.first_flags(task + 1) + column / WORD_BITS];
                    // The last side's turn comes when the others have had theirs.
                    flags.changed[SIDES - 1].fetch_or(1 << (column % WORD_BITS), Relaxed);
                }
            },
        );
        Ok(thinning)
    }

    fn to_image(&self) -> Result<Image> {
        let (output, Shape { height, width, .. }) =
            (Output::new(DType::U8, self.shape)?, self.shape);
        let threads = threads::count_for(self.shape.pixels() / 2);
        threads::for_each(
            threads,
            height.div_ceil(ROWS),
            || (),
            |(), task| {
                vectorized!(simd => for y in threads::nth_range(task, ROWS, height) {
                    // SAFETY: no thread writes tiles now, and each row of the output is given to one.
                    unsafe {
                        let words = (0..self.pitch - 1).map(|column| *self.word(y, column));
                        unpack(simd, words, output.part(y * width, width));
                    }
                });
            },
        );
        Ok(output.finish())
    }

    #[inline(always)]
    fn word(&self, y: usize, column: usize) -> *mut u64 {
        let half = self.mask.half((y / ROWS + 1) * self.pitch + 1 + column, y % 2);
        half.cast::<u64>().wrapping_add(y % ROWS / 2)
    }

    /// Strips count from 1.
    #[inline(always)]
    fn first_flags(&self, strip: usize) -> usize {
        strip * self.flag_pitch + 1
    }

    /// The tiles in which this or the strip above or below has changed lately.
    #[inline(always)]
    fn changed_near(&self, index: usize) -> u64 {
        let mut bits = 0;
        for index in [index - self.flag_pitch, index, index + self.flag_pitch] {
            for changed in &self.flags[index].changed {
                bits |= changed.load(Relaxed);
            }
        }
        bits
    }

    /// Marks the pixels on this side that could go, and returns the number of tiles that it looked at.
    #[inline(always)]
    fn mark<S: Simd>(&self, simd: S, strip: usize, side: usize) -> usize {
        let (mut count, first) = (0, self.first_flags(strip));
        let (mut before, mut own) = (0, self.changed_near(first));
        for group in 0..self.flag_pitch - 1 {
            let (after, mut marked) = (self.changed_near(first + group + 1), [0; 2]);
            let existing =
                u64::MAX >> (WORD_BITS - (self.pitch - 1 - group * WORD_BITS).min(WORD_BITS));
            for bit in set_bits((own | own << 1 | own >> 1 | before >> 63 | after << 63) & existing)
            {
                let tile = strip * self.pitch + 1 + group * WORD_BITS + bit;
                for (parity, marked) in marked.iter_mut().enumerate() {
                    // SAFETY: the tile lies within the rim. No thread writes the mask now, and each
                    // writes the marks of its own strips.
                    unsafe {
                        let marks = self.marks_of(simd, tile, parity, side);
                        *self.marks.half(tile, parity) = marks.to_array();
                        *marked |= u64::from(has_any(marks)) << bit;
                    }
                }
                count += 1;
            }
            self.flags[first + group]
                .marked
                .iter()
                .zip(marked)
                .for_each(|(flags, bits)| flags.store(bits, Relaxed));
            (before, own) = (own, after);
        }
        count
    }

    /// Removes the marked pixels in the rows of one parity that still can go, and says if any did.
    #[inline(always)]
    fn remove<S: Simd>(&self, simd: S, strip: usize, side: usize, parity: usize) -> bool {
        let (all_flags, mut changes) =
            (&self.flags[self.first_flags(strip)..][..self.flag_pitch - 1], false);
        for columns in [EVEN_COLUMNS, !EVEN_COLUMNS] {
            for (group, flags) in all_flags.iter().enumerate() {
                let is_first = parity == 0 && columns == EVEN_COLUMNS;
                let mut changed = if is_first { 0 } else { flags.changed[side].load(Relaxed) };
                for bit in set_bits(flags.marked[parity].load(Relaxed)) {
                    let tile = strip * self.pitch + 1 + group * WORD_BITS + bit;
                    // SAFETY: the tile lies within the rim, and threads write only this parity of
                    // their own strips.
                    unsafe {
                        let marks = self.marks.get(simd, tile, parity) & columns;
                        // Nothing has changed since the first pixels were marked.
                        let gone = if is_first {
                            marks
                        } else {
                            marks & removable(self.around(simd, tile, parity))
                        };
                        *self.mask.half(tile, parity) =
                            (self.mask.get(simd, tile, parity) ^ gone).to_array();
                        changed |= u64::from(has_any(gone)) << bit;
                    }
                }
                flags.changed[side].store(changed, Relaxed);
                changes |= changed != 0;
            }
        }
        changes
    }

    /// # Safety
    /// As for [`Self::around`].
    #[inline(always)]
    unsafe fn marks_of<S: Simd>(
        &self,
        simd: S,
        tile: usize,
        parity: usize,
        side: usize,
    ) -> u64x8<S> {
        // SAFETY: the caller's promise.
        unsafe {
            let own = self.mask.get(simd, tile, parity);
            let beside = match side {
                0 => self.above_and_below(simd, tile, parity)[0],
                1 => self.above_and_below(simd, tile, parity)[1],
                2 => own << 1 | self.mask.get(simd, tile - 1, parity) >> 63,
                _ => own >> 1 | self.mask.get(simd, tile + 1, parity) << 63,
            };
            let exposed = own & !beside;
            if has_any(exposed) {
                exposed & removable(self.around(simd, tile, parity))
            } else {
                exposed
            }
        }
    }

    /// # Safety
    /// As for [`Self::around`].
    #[inline(always)]
    unsafe fn above_and_below<S: Simd>(
        &self,
        simd: S,
        tile: usize,
        parity: usize,
    ) -> [u64x8<S>; 2] {
        // SAFETY: the caller's promise.
        unsafe {
            let other = self.mask.get(simd, tile, 1 - parity);
            match parity {
                0 => [self.mask.get(simd, tile - self.pitch, 1).slide::<7>(other), other],
                _ => [other, other.slide::<1>(self.mask.get(simd, tile + self.pitch, 0))],
            }
        }
    }

    /// The 3 × 3 pixels around each of a half.
    ///
    /// # Safety
    /// The tile must lie within the rim. Other threads may write only this parity of other strips.
    #[inline(always)]
    unsafe fn around<S: Simd>(&self, simd: S, tile: usize, parity: usize) -> [[u64x8<S>; 3]; 3] {
        let mut words = [[u64x8::splat(simd, 0); 3]; 3];
        for (x, tile) in [tile - 1, tile, tile + 1].into_iter().enumerate() {
            // SAFETY: the caller's promise.
            unsafe {
                [words[0][x], words[2][x]] = self.above_and_below(simd, tile, parity);
                words[1][x] = self.mask.get(simd, tile, parity);
            }
        }
        for [before, own, after] in &mut words {
            (*before, *after) = (*own << 1 | *before >> 63, *own >> 1 | *after << 63);
        }
        words
    }
}

#[inline(always)]
fn has_any<S: Simd>(words: u64x8<S>) -> bool {
    words.simd_eq(0).any_false()
}

/// [`crate::primitive::propagate::is_removable`] for a flat image: more than one neighbour, and
/// just one arc of them that starts after a face of background.
#[inline(always)]
fn removable<S: Simd>([above, own, below]: [[u64x8<S>; 3]; 3]) -> u64x8<S> {
    let ring = [above[1], above[2], own[2], below[2], below[1], below[0], own[0], above[0]];
    let none = u64x8::splat(own[1].simd, 0);
    let (mut one_arc, mut more_arcs, mut one, mut more) = (none, none, none, none);
    for face in [0, 2, 4, 6] {
        let starts = !ring[face] & (ring[face + 1] | ring[(face + 2) % 8]);
        (one_arc, more_arcs) = (one_arc | starts, more_arcs | one_arc & starts);
    }
    for neighbour in ring {
        (one, more) = (one | neighbour, more | one & neighbour);
    }
    one_arc & !more_arcs & more
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::primitive::propagate::is_removable;

    #[test]
    fn the_rule_for_a_plane_is_the_rule_for_a_cube() {
        vectorized!(simd => for square in 0..1u32 << 9 {
            let row = |y: u32| [0, 1, 2].map(|x| u64x8::splat(simd, u64::from(square >> (3 * y + x) & 1)));
            assert_eq!(removable([0, 1, 2].map(row))[0] & 1 == 1, is_removable(square << 9));
        });
    }
}
