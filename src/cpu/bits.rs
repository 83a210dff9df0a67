//! Masks with a bit for each pixel, 64 to a word.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::convert::convert;
use crate::dtype::DType;

pub const WORD_BITS: usize = 64;
/// Wider pixels become bytes in blocks of this many.
pub const FLAG_BYTES: usize = 32 * WORD_BITS;

/// Sets the bits of the pixels that are not 0. `flags` is working space of [`FLAG_BYTES`].
#[inline(always)]
pub fn pack_row<S: Simd>(simd: S, row: &[u8], dtype: DType, words: &mut [u64], flags: &mut [u8]) {
    if dtype.size() == 1 {
        return pack_bytes(simd, row, words);
    }
    let blocks = row.chunks(FLAG_BYTES * dtype.size());
    for (block, words) in blocks.zip(words.chunks_mut(FLAG_BYTES / WORD_BITS)) {
        let flags = &mut flags[..block.len() / dtype.size()];
        convert(block, dtype, flags, DType::Bool);
        pack_bytes(simd, flags, words);
    }
}

#[inline(always)]
pub fn pack_bytes<S: Simd>(simd: S, bytes: &[u8], words: &mut [u64]) {
    let (whole, rest) = bytes.as_chunks::<WORD_BITS>();
    for (word, bytes) in words.iter_mut().zip(whole) {
        *word = !u8x64::from_slice(simd, bytes).simd_eq(0).to_bitmask();
    }
    if !rest.is_empty() {
        let mut padded = [0; WORD_BITS];
        padded[..rest.len()].copy_from_slice(rest);
        words[whole.len()] = !u8x64::from_slice(simd, &padded).simd_eq(0).to_bitmask();
    }
}

/// Writes 0 or 1 for each bit of the words, as far as `bytes` reaches.
#[inline(always)]
pub fn unpack<S: Simd>(simd: S, words: impl Iterator<Item = u64>, bytes: &mut [u8]) {
    let (ones, zeros) = (u8x64::splat(simd, 1), u8x64::splat(simd, 0));
    for (bytes, word) in bytes.chunks_mut(WORD_BITS).zip(words) {
        let flags = mask8x64::from_bitmask(simd, word).select(ones, zeros);
        match bytes.len() {
            WORD_BITS => flags.store_slice(bytes),
            length => bytes.copy_from_slice(&flags.as_slice()[..length]),
        }
    }
}

/// The places of the bits that are set, in rising order.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
