//! The components that hold a high pixel, as a mask, with no image of their labels.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::bitmap::{Bitmap, Word, Words};
use super::{for_each_band, joined};
use crate::cpu::bits::{pack_bytes, set_bits, unpack};
use crate::cpu::memory::{Scratch, collected, pixels};
use crate::cpu::output::{Output, Store};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::components::Connectivity;

/// Of a uint8 image. `least` is above 0.
pub fn parts_that_reach(
    codes: &Image,
    least: u8,
    connectivity: Connectivity,
    dtype: DType,
) -> Result<Image> {
    let (bitmap, width) = (Bitmap::pack(codes)?, codes.shape.width);
    let mut forest = joined(&bitmap, connectivity)?;
    let ((labels, objects), words) = (forest.number(), bitmap.words());
    let reaches = collected((0..=objects).map(|_| AtomicBool::new(false)));
    let reach_of = |index, bit| &reaches[labels[words.run_at(index, bit) as usize] as usize];
    for_each_band(codes.shape, |rows| {
        let mut flags = Scratch::new::<u8>(64 * bitmap.words_per_row);
        let mut high = Scratch::new::<u64>(bitmap.words_per_row);
        let (flags, high) = (flags.get_mut::<u8>(), &mut high.get_mut()[..bitmap.words_per_row]);
        vectorized!(simd => for row in rows {
            for (flag, &code) in flags.iter_mut().zip(&pixels::<u8>(codes)[row * width..][..width]) {
                *flag = u8::from(code >= least);
            }
            pack_bytes(simd, flags, high);
            for (&bits, index) in high.iter().zip(bitmap.first_word(row)..) {
                for bit in set_bits(Word::after(0, bits & words.bits[index]).starts()) {
                    reach_of(index, bit as u32).store(true, Relaxed);
                }
            }
        });
    });
    let output = Output::new(dtype, codes.shape)?;
    for_each_band(codes.shape, |rows| {
        let (mut flags, mut store) = (Scratch::new::<u8>(width), Store::new(&output, width));
        let flags = &mut flags.get_mut()[..width];
        vectorized!(simd => for row in rows {
            let indices = bitmap.first_word(row)..bitmap.first_word(row + 1);
            let is_kept = |index, bit| reach_of(index, bit).load(Relaxed);
            unpack(simd, indices.map(|index| kept_runs(words, index, is_kept)), flags);
            // SAFETY: each band is given to one thread.
            unsafe { store.put_at_once(row * width, flags, DType::U8) };
        });
    });
    Ok(output.finish())
}

#[inline(always)]
fn kept_runs(words: Words, index: usize, is_kept: impl Fn(usize, u32) -> bool) -> u64 {
    let bits = words.bits[index];
    let starts = set_bits(Word::after(0, bits).starts());
    let dropped = starts.fold(0, |all, bit| all | u64::from(!is_kept(index, bit as u32)) << bit);
    // A carry from its start clears a run.
    bits & bits.wrapping_add(dropped)
}
