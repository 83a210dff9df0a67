//! The pixel of a rank in each line, by a search bit by bit with a line in each SIMD lane.

use bytemuck::cast_slice;
use fearless_simd::prelude::*;

use super::keys::{Coding, Key};
use super::memory::{Scratch, pixels};
use super::output::Output;
use super::simd::{BLOCK_BYTES, load_four, prefetch_after, store_all};
use super::threads::{self, nth_range};
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::interrupt;
use crate::primitive::morphology::Extreme;

/// Blocks that are read side by side, so that each row gives a few whole cache lines.
const BLOCKS: usize = 4;

/// `K` must be able to count the pixels of a line.
pub fn project<K: Key>(image: &Image, rank: usize) -> Result<[Image; 2]> {
    let ([outer, length, inner], shape) =
        (image.shape.lengths(), Shape { height: 1, ..image.shape });
    let [ranked, nexts] = [Output::new(image.dtype, shape)?, Output::new(image.dtype, shape)?];
    let (coding, source) = (Coding::<K>::new(image.dtype, Extreme::Maximum), pixels::<K>(image));
    let lanes = BLOCK_BYTES / size_of::<K>();
    let strip = (BLOCKS * lanes).min(inner.next_multiple_of(lanes));
    let (strips, threads) = (inner.div_ceil(strip), threads::count_for(4 * source.len()));
    let new_workspace = || [strip * length, lanes, lanes].map(Scratch::new::<K>);
    threads::for_each(threads, outer * strips, new_workspace, |[keys, found, next], task| {
        let (plane, columns) = (task / strips, nth_range(task % strips, strip, inner));
        let keys = &mut keys.get_mut::<K>()[..strip * length];
        vectorized!(_ => for step in 0..length {
            let row = &source[(plane * length + step) * inner..][columns.clone()];
            prefetch_after(row, size_of_val(row));
            for (block, part) in row.chunks(lanes).enumerate() {
                let slots = &mut keys[(block * length + step) * lanes..][..part.len()];
                slots.iter_mut().zip(part).for_each(|(key, &bits)| *key = coding.key(bits));
            }
        });
        for (block, x) in keys.chunks(lanes * length).zip(columns.clone().step_by(lanes)) {
            let (found, next) = (found.get_mut::<K>(), next.get_mut::<K>());
            vectorized!(simd => search(simd, block, rank, coding.is_float(), [found, next]));
            for (output, keys) in [(&ranked, found), (&nexts, next)] {
                let pixels: &[K] = cast_slice(coding.decode(&mut keys[..lanes.min(inner - x)]));
                // SAFETY: each strip is given to one thread.
                unsafe { output.write(plane * inner + x, pixels) };
            }
        }
    });
    Ok([ranked.finish(), nexts.finish()])
}

/// `block` has a row of [`BLOCK_BYTES`] for each pixel of the lines.
#[inline(always)]
fn search<S: Simd, K: Key>(
    simd: S,
    block: &[K],
    rank: usize,
    has_nan: bool,
    [ranked, nexts]: [&mut [K]; 2],
) {
    let (lanes, width) = (BLOCK_BYTES / size_of::<K>(), 4 * K::Vector::<S>::LEN);
    let [zero, one, rank] = [0, 1, rank as i32].map(K::wrapped);
    let (zeros, one, rank) = (
        [K::Vector::<S>::splat(simd, zero); 4],
        K::Vector::<S>::splat(simd, one),
        K::Vector::<S>::splat(simd, rank),
    );
    let (lowest, highest) =
        (K::Vector::<S>::splat(simd, K::LOWEST), K::Vector::<S>::splat(simd, K::HIGHEST));
    for x in (0..lanes).step_by(width) {
        macro_rules! for_each_key {
            ($key:ident, $i:ident => $body:block) => {
                for row in block.chunks_exact(lanes) {
                    // SAFETY: a row holds a whole number of these.
                    let keys: [K::Vector<S>; 4] = unsafe { load_four(simd, row.as_ptr().add(x)) };
                    for ($i, $key) in keys.into_iter().enumerate() $body
                }
            };
        }
        let (mut found, mut top) = ([highest; 4], [lowest; 4]);
        for_each_key!(key, i => { (found[i], top[i]) = (found[i].min(key), top[i].max(key)); });
        // Only the bits in which some line's extremes differ are in question.
        let mut spreads = 0;
        for (low, high) in found.iter().zip(&top) {
            let ends = low.as_slice().iter().zip(high.as_slice());
            spreads |=
                ends.fold(0, |all, (low, high)| all | low.widened().abs_diff(high.widened()));
        }
        for bit in (0..u32::BITS - spreads.leading_zeros()).rev() {
            interrupt::check();
            let (step, mut tried, mut below) =
                (K::Vector::<S>::splat(simd, K::wrapped(1 << bit)), found, zeros);
            for i in 0..4 {
                // A sum that wraps has passed every key.
                let sum = found[i] + step;
                tried[i] = sum.simd_lt(found[i]).select(found[i], sum);
            }
            for_each_key!(key, i => { below[i] = key.simd_lt(tried[i]).select(below[i] + one, below[i]); });
            for i in 0..4 {
                found[i] = below[i].simd_le(rank).select(tried[i], found[i]);
            }
        }
        let (mut next, mut others) = (top, [zeros[0] - one; 4]);
        for_each_key!(key, i => {
            let is_above = key.simd_gt(found[i]);
            others[i] = is_above.select(others[i], others[i] + one);
            next[i] = is_above.select(next[i].min(key), next[i]);
        });
        for i in 0..4 {
            next[i] = others[i].simd_gt(rank).select(found[i], next[i]);
            if has_nan {
                let is_nan = top[i].simd_eq(highest);
                (found[i], next[i]) =
                    (is_nan.select(highest, found[i]), is_nan.select(highest, next[i]));
            }
        }
        store_all(&found, &mut ranked[x..][..width]);
        store_all(&next, &mut nexts[x..][..width]);
    }
}
