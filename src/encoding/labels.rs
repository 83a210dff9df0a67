//! Labels as zlib streams (RFC 1950 and 1951), with the fixed Huffman codes.
//!
//! A general encoder searches for matches at every byte. Labels are runs of one id, which was most
//! likely seen in the row above, so this one does a little work for each run.

use crate::cpu::regions::for_each_end;
use crate::cpu::threads::{self, nth_range};

const PIXEL_BYTES: usize = 4;
const LONGEST_MATCH: usize = 258;
const SHORTEST_MATCH: usize = 3;
const FARTHEST_MATCH: usize = 1 << 15;
const END_OF_BLOCK: u32 = 256;
const RECENT_IDS: usize = 1 << 10;

/// One stream for each `strip` pixels of a plane, which is what a TIFF file holds.
pub fn deflated_strips(ids: &[u32], plane: usize, strip: usize) -> Vec<Vec<u8>> {
    let per_plane = plane.div_ceil(strip);
    threads::map(threads::count_for(ids.len()), ids.len() / plane * per_plane, |task| {
        deflated(&ids[task / per_plane * plane..][nth_range(task % per_plane, strip, plane)])
    })
}

fn deflated(ids: &[u32]) -> Vec<u8> {
    let mut stream = Stream { bytes: vec![0x78, 0x01], waiting: 0, count: 0 };
    stream.put(Bits { value: 0b011, count: 3 }); // The last block, with fixed codes.
    let (mut start, mut last_seen) = (0, [0; RECENT_IDS]);
    vectorized!(simd => for_each_end(simd, ids, #[inline(always)] |end| {
        let (id, seen) = (ids[start], &mut last_seen[ids[start] as usize % RECENT_IDS]);
        match PIXEL_BYTES * (start - *seen) {
            distance @ 1..=FARTHEST_MATCH if ids[*seen] == id => {
                stream.put(copy(PIXEL_BYTES, distance));
            }
            _ => id.to_ne_bytes().into_iter().for_each(|byte| stream.put(symbol(byte.into()))),
        }
        let mut left = PIXEL_BYTES * (end - start - 1);
        while left >= REPEATS.len() {
            stream.put(const { copy(LONGEST_MATCH, PIXEL_BYTES) });
            left -= LONGEST_MATCH;
        }
        stream.put(REPEATS[left]);
        (*seen, start) = (end - 1, end);
    }));
    stream.put(symbol(END_OF_BLOCK));
    let mut bytes = stream.finish();
    bytes.extend(simd_adler32::adler32(&bytemuck::cast_slice::<u32, u8>(ids)).to_be_bytes());
    bytes
}

/// They are sent from the lowest on.
#[derive(Clone, Copy)]
struct Bits {
    value: u64,
    count: u32,
}

impl Bits {
    /// A Huffman code begins with its highest bit.
    const fn code(code: u32, count: u32) -> Self {
        Self { value: (code.reverse_bits() >> (32 - count)) as u64, count }
    }

    const fn lowest(number: u32, count: u32) -> Self {
        Self { value: (number & ((1 << count) - 1)) as u64, count }
    }

    const fn then(self, next: Self) -> Self {
        Self { value: self.value | next.value << self.count, count: self.count + next.count }
    }
}

const fn symbol(symbol: u32) -> Bits {
    match symbol {
        0..144 => Bits::code(symbol + 0b0011_0000, 8),
        144..256 => Bits::code(symbol - 144 + 0b1_1001_0000, 9),
        256..280 => Bits::code(symbol - 256, 7),
        _ => Bits::code(symbol - 280 + 0b1100_0000, 8),
    }
}

/// Both numbers are sent as a code for their highest bits, and then the others as they are.
#[inline(always)]
const fn copy(length: usize, distance: usize) -> Bits {
    let excess = (length - SHORTEST_MATCH) as u32;
    let low = (excess | 4).ilog2() - 2;
    let length = match length {
        LONGEST_MATCH => symbol(285),
        _ => symbol(257 + 4 * low + (excess >> low)).then(Bits::lowest(excess, low)),
    };
    let excess = distance as u32 - 1;
    let low = (excess | 2).ilog2() - 1;
    length.then(Bits::code(2 * low + (excess >> low), 5)).then(Bits::lowest(excess, low))
}

/// For each number of bytes that repeat the pixel before them, up to where a longest match leaves
/// enough for another.
static REPEATS: [Bits; LONGEST_MATCH + SHORTEST_MATCH] = {
    let mut all = [Bits { value: 0, count: 0 }; LONGEST_MATCH + SHORTEST_MATCH];
    let mut bytes = SHORTEST_MATCH;
    while bytes < all.len() {
        all[bytes] = match bytes {
            ..=LONGEST_MATCH => copy(bytes, PIXEL_BYTES),
            _ => copy(bytes - SHORTEST_MATCH, PIXEL_BYTES).then(all[SHORTEST_MATCH]),
        };
        bytes += 1;
    }
    all
};

struct Stream {
    bytes: Vec<u8>,
    /// Fewer than eight bits.
    waiting: u64,
    count: u32,
}

impl Stream {
    /// A whole word is written and the spare bytes are taken back, since a branch would be a guess.
    #[inline(always)]
    fn put(&mut self, bits: Bits) {
        let (word, count) = (self.waiting | bits.value << self.count, self.count + bits.count);
        let length = self.bytes.len() + count as usize / 8;
        self.bytes.extend_from_slice(&word.to_le_bytes());
        self.bytes.truncate(length);
        (self.waiting, self.count) = (word >> (count / 8 * 8), count % 8);
    }

    fn finish(mut self) -> Vec<u8> {
        self.put(Bits { value: 0, count: 7 });
        self.bytes
    }
}
