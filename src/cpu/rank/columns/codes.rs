//! Eight-bit codes that sort as a tile's keys do, and the way back from a code to a key.
//!
//! Where the keys span more than 256 values they are sorted, and each code stands for a stretch of
//! that order. The pixel at a rank is then picked among those of its stretch that lie in the box.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::histograms::Found;
use crate::cpu::keys::Key;
use crate::cpu::memory::filled;
use crate::interrupt;

const MOST_DIGIT_BITS: u32 = 12;
const GROUP: usize = 64;

/// A place in a tile as one word, with a spare bit above each coordinate. So a subtraction compares
/// all three at once.
#[derive(Clone, Copy)]
pub struct Packing {
    /// Of z and y. That of x is 0.
    shifts: [u32; 2],
    spare_bits: u32,
}

impl Packing {
    pub fn new(lengths: [usize; 3]) -> Option<Self> {
        let [z, y, x] = lengths.map(|length| length.next_power_of_two().ilog2() + 1);
        (z + y + x <= u32::BITS).then(|| Self {
            shifts: [y + x, x],
            spare_bits: 1 << (z + y + x - 1) | 1 << (y + x - 1) | 1 << (x - 1),
        })
    }

    #[inline(always)]
    pub fn place(self, [z, y, x]: [usize; 3]) -> u32 {
        (z << self.shifts[0] | y << self.shifts[1] | x) as u32
    }

    #[inline(always)]
    fn index(self, place: u32, [_, height, width]: [usize; 3]) -> usize {
        let [z, y] = self.shifts;
        let (row, x) = ((place & ((1 << z) - 1)) >> y, place & ((1 << y) - 1));
        ((place >> z) as usize * height + row as usize) * width + x as usize
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    excess: u32,
    place: u32,
}

pub struct Codes {
    pub of_pixel: Vec<u8>,
    pub highest: i32,
    lowest: i32,
    /// The pixels for each code, unless codes are simply the keys' excess over the lowest.
    stretch: Option<usize>,
    packing: Packing,
    sorted: Vec<Entry>,
    spare: Vec<Entry>,
    /// Those of `sorted`, in whole groups. No rank reaches what lies beyond the last.
    places: Vec<u32>,
    starts: Vec<u32>,
}

impl Codes {
    /// For up to this many keys.
    pub fn new<K: Key>(pixels: usize, packing: Packing) -> Self {
        let sorts = if size_of::<K>() == 1 { 0 } else { pixels };
        Self {
            of_pixel: filled(0, pixels),
            highest: 0,
            lowest: 0,
            stretch: None,
            packing,
            sorted: filled(Entry::default(), sorts),
            spare: filled(Entry::default(), sorts),
            places: filled(0, sorts.next_multiple_of(GROUP)),
            starts: Vec::new(),
        }
    }

    pub fn assign<K: Key>(&mut self, keys: &[K], lengths: [usize; 3]) {
        let (lowest, highest, varying) = vectorized!(_ => {
            let (mut lowest, mut highest, mut varying) = (keys[0], keys[0], 0);
            for &key in keys {
                (lowest, highest) = (lowest.min(key), highest.max(key));
                varying |= (key ^ keys[0]).widened();
            }
            (lowest.widened(), highest.widened(), varying)
        });
        (self.lowest, self.highest, self.stretch) = (lowest, highest, None);
        if highest.abs_diff(lowest) <= u8::MAX.into() {
            return vectorized!(_ => for (code, key) in self.of_pixel.iter_mut().zip(keys) {
                *code = key.widened().wrapping_sub(lowest) as u8;
            });
        }
        self.list(keys, lengths);
        self.sort(keys.len(), varying.trailing_zeros(), highest.abs_diff(lowest).ilog2() + 1);
        let (stretch, packing) = (keys.len().div_ceil(256).next_multiple_of(GROUP), self.packing);
        for (code, entries) in self.sorted[..keys.len()].chunks(stretch).enumerate() {
            interrupt::check();
            for (place, entry) in self.places[code * stretch..].iter_mut().zip(entries) {
                *place = entry.place;
                self.of_pixel[packing.index(entry.place, lengths)] = code as u8;
            }
        }
        self.stretch = Some(stretch);
    }

    fn list<K: Key>(&mut self, keys: &[K], [_, height, width]: [usize; 3]) {
        let (lowest, packing) = (self.lowest, self.packing);
        let rows = keys.chunks_exact(width).zip(self.sorted.chunks_exact_mut(width));
        vectorized!(_ => for (row, (keys, entries)) in rows.enumerate() {
            let first = packing.place([row / height, row % height, 0]);
            for (x, (entry, key)) in entries.iter_mut().zip(keys).enumerate() {
                let excess = key.widened().wrapping_sub(lowest) as u32;
                *entry = Entry { excess, place: first + x as u32 };
            }
        });
    }

    /// By the bits from `first` up to `end`, a digit at a time.
    fn sort(&mut self, count: usize, first: u32, end: u32) {
        let bits = (end - first).div_ceil((end - first).div_ceil(MOST_DIGIT_BITS));
        for shift in (first..end).step_by(bits as usize) {
            interrupt::check();
            let digit = |entry: &Entry| (entry.excess >> shift) as usize & ((1 << bits) - 1);
            self.starts.clear();
            self.starts.resize(1 << bits, 0);
            let (starts, spare) = (&mut self.starts[..], &mut self.spare[..]);
            self.sorted[..count].iter().for_each(|entry| starts[digit(entry)] += 1);
            starts.iter_mut().fold(0, |before, start| before + std::mem::replace(start, before));
            for entry in &self.sorted[..count] {
                let start = &mut starts[digit(entry)];
                spare[*start as usize] = *entry;
                *start += 1;
            }
            std::mem::swap(&mut self.sorted, &mut self.spare);
        }
    }

    /// For a row of boxes, of which the first has these two corners.
    #[inline(always)]
    pub fn keys<S: Simd, K: Key>(
        &self,
        simd: S,
        found: &[Found],
        corners: [u32; 2],
        keys: &mut [K],
    ) {
        let Some(stretch) = self.stretch else {
            for (key, found) in keys.iter_mut().zip(found) {
                *key = K::wrapped(self.lowest + i32::from(found.code));
            }
            return;
        };
        let groups = self.places.as_chunks::<GROUP>().0;
        let [mut low, mut high] =
            [u32x16::splat(simd, corners[0]), u32x16::splat(simd, corners[1])];
        for (key, &Found { code, mut rank }) in keys.iter_mut().zip(found) {
            let mut group = usize::from(code) * (stretch / GROUP);
            let inside = loop {
                let mut inside = 0;
                for first in [0, 16, 32, 48] {
                    let places = u32x16::from_slice(simd, &groups[group][first..first + 16]);
                    let beyond = ((places - low) | (high - places)) & self.packing.spare_bits;
                    inside |= beyond.simd_eq(0).to_bitmask() << first;
                }
                if rank < inside.count_ones() {
                    break inside;
                }
                (rank, group) = (rank - inside.count_ones(), group + 1);
            };
            let excess = self.sorted[group * GROUP + nth_set_bit(inside, rank)].excess;
            *key = K::wrapped(self.lowest.wrapping_add_unsigned(excess));
            (low, high) = (low + 1, high + 1);
        }
    }
}

#[inline(always)]
fn nth_set_bit(bits: u64, rank: u32) -> usize {
    // The last position that has no more than `rank` set bits below it.
    let mut position = 0;
    for step in [32, 16, 8, 4, 2, 1] {
        let below = (bits << (u64::BITS - position - step)).count_ones();
        position = std::hint::select_unpredictable(below <= rank, position + step, position);
    }
    position as usize
}
