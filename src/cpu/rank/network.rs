//! The median of a few keys by a sorting network, with a pixel in each SIMD lane.

use fearless_simd::prelude::*;

use crate::cpu::keys::Key;
use crate::cpu::simd::{has_many_registers, load};
use crate::primitive::rank::sorting_network;

pub const MOST_KEYS: usize = 27;
const MOST_PAIRS: usize = 160;

/// The smaller and the larger of each pair.
#[inline(always)]
pub fn ordered<S: Simd, V: SimdInt<S>>(simd: S, a: V, b: V) -> (V, V) {
    // With AVX-512 two exclusive ors are one step, which Intel runs beside the minimum.
    (a.min(b), if has_many_registers(simd) { a ^ b ^ a.min(b) } else { a.max(b) })
}

/// # Safety
/// As many keys as `result` holds must be readable at each neighbour, of which there are an odd
/// number up to [`MOST_KEYS`].
pub unsafe fn median<K: Key>(neighbours: &[*const K], has_nan: bool, result: &mut [K]) {
    // SAFETY: the caller's promise.
    unsafe {
        match neighbours.len() {
            ..=7 => vectorized!(simd => of::<_, K, 1, 7>(simd, neighbours, has_nan, result)),
            9..=13 => vectorized!(simd => of::<_, K, 9, 13>(simd, neighbours, has_nan, result)),
            15..=25 => vectorized!(simd => of::<_, K, 15, 25>(simd, neighbours, has_nan, result)),
            _ => {
                vectorized!(simd => of::<_, K, MOST_KEYS, MOST_KEYS>(simd, neighbours, has_nan, result))
            }
        }
    }
}

/// # Safety
/// As for [`median`].
#[inline(always)]
unsafe fn of<S: Simd, K: Key, const FEWEST: usize, const N: usize>(
    simd: S,
    neighbours: &[*const K],
    has_nan: bool,
    result: &mut [K],
) {
    let (lanes, pairs) = (K::Vector::<S>::LEN, &const { sorting_network::<MOST_PAIRS>(N) });
    let lowest = K::Vector::<S>::splat(simd, K::LOWEST);
    let highest = K::Vector::<S>::splat(simd, K::HIGHEST);
    assert!(neighbours.len() >= FEWEST);
    for (index, block) in result.chunks_exact_mut(lanes).enumerate() {
        let (mut keys, mut top) = ([lowest; N], lowest);
        // Unrolled, the keys stay in registers, and the steps that the middle one does not need go.
        macro_rules! unrolled {
            ($step:ident: $($tens:literal)+) => { $(unrolled!(@ $step $tens: 0 1 2 3 4 5 6 7 8 9);)+ };
            (@ $step:ident $tens:literal: $($ones:literal)+) => { $($step!(const { 10 * $tens + $ones });)+ };
        }
        macro_rules! read {
            ($n:expr) => {
                if let Some(key) = keys.get_mut($n) {
                    match neighbours.get($n) {
                        Some(neighbour) => {
                            // SAFETY: the caller's promise.
                            *key = unsafe { load(simd, neighbour.add(index * lanes)) };
                            top = top.max(*key);
                        }
                        // As many low keys as high ones leave the median as it is.
                        None => *key = if $n % 2 == 0 { lowest } else { highest },
                    }
                }
            };
        }
        macro_rules! exchange {
            ($n:expr) => {
                let (a, b) = pairs[$n];
                (keys[a], keys[b]) = ordered(simd, keys[a], keys[b]);
            };
        }
        unrolled!(read: 0 1 2);
        unrolled!(exchange: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        let is_nan = top.simd_eq(K::HIGHEST);
        let median = if size_of::<K>() == 4 && has_nan {
            is_nan.select(top, keys[N / 2])
        } else {
            keys[N / 2]
        };
        median.store_slice(block);
    }
}
