//! The median with a pixel in each SIMD lane: a network for a few pixels, else a search bit by bit.

use fearless_simd::prelude::*;

use super::network;
use crate::cpu::keys::{Coding, Key};
use crate::cpu::neighbourhood::{Neighbourhood, RowFilter};
use crate::cpu::simd::{load, load_four, store_all};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::footprint::{Footprint, Run};
use crate::primitive::morphology::Extreme;
use crate::primitive::rank::THREE_BY_THREE;

struct Median<'a, K> {
    coding: Coding<K>,
    dtype: DType,
    footprint: &'a Footprint,
    runs: &'a [Run],
    pixels: usize,
}

pub fn median<K: Key>(
    image: &Image,
    footprint: &Footprint,
    runs: &[Run],
    dtype: DType,
) -> Result<Image> {
    let rows = runs.iter().map(|run| [run.dz, run.dy]).collect();
    let pixels = footprint.pixels() as usize;
    let cost = if *footprint == THREE_BY_THREE { 3 } else { pixels };
    let coding = Coding::<K>::new(image.dtype, Extreme::Maximum);
    let filter = Median { coding, dtype: image.dtype, footprint, runs, pixels };
    Neighbourhood { rows, margin: footprint.radii[2], cost }.apply(&filter, image, dtype)
}

impl<K: Key> RowFilter for Median<'_, K> {
    type Value = K;
    type State = ();

    fn prepare(&self, pixels: &[u8], keys: &mut [K]) {
        self.coding.encode(pixels, keys);
    }

    fn new_state(&self, _: usize) {}

    unsafe fn compute<'a>(
        &self,
        (): &mut (),
        rows: &[*const K],
        result: &'a mut [K],
    ) -> (&'a [u8], DType) {
        let has_nan = self.coding.is_float();
        if *self.footprint == THREE_BY_THREE {
            // SAFETY: the caller's promise covers a margin of 1.
            vectorized!(simd => unsafe { of_nine(simd, [rows[0], rows[1], rows[2]], has_nan, result) });
        } else {
            let mut neighbours = Vec::with_capacity(self.pixels);
            for (row, run) in rows.iter().zip(self.runs) {
                neighbours.extend(
                    (0..2 * run.reach + 1).map(|dx| row.wrapping_sub(run.reach).wrapping_add(dx)),
                );
            }
            // SAFETY: no run reaches beyond the margin.
            unsafe {
                match neighbours.len() {
                    ..=network::MOST_KEYS => network::median(&neighbours, has_nan, result),
                    _ => vectorized!(simd => by_bits(simd, &neighbours, has_nan, result)),
                }
            }
        }
        (self.coding.decode(result), self.dtype)
    }
}

#[inline(always)]
fn sorted<S: Simd, V: SimdInt<S>>(simd: S, a: V, b: V, c: V) -> [V; 3] {
    let (low, high) = network::ordered(simd, a, b);
    let (middle, high) = network::ordered(simd, high, c);
    let (low, middle) = network::ordered(simd, low, middle);
    [low, middle, high]
}

#[inline(always)]
fn middle<S: Simd, V: SimdBase<S>>(a: V, b: V, c: V) -> V {
    a.max(b).min(c).max(a.min(b))
}

/// # Safety
/// Each row must be readable from one key before `result` to one key after it.
#[inline(always)]
unsafe fn of_nine<S: Simd, K: Key>(simd: S, rows: [*const K; 3], has_nan: bool, result: &mut [K]) {
    let lanes = K::Vector::<S>::LEN;
    for (index, block) in result.chunks_exact_mut(lanes).enumerate() {
        macro_rules! sorted_row {
            ($row:literal) => {
                // SAFETY: the caller's promise.
                unsafe {
                    let at = rows[$row].add(index * lanes);
                    sorted::<S, K::Vector<S>>(
                        simd,
                        load(simd, at.sub(1)),
                        load(simd, at),
                        load(simd, at.add(1)),
                    )
                }
            };
        }
        let (a, b, c) = (sorted_row!(0), sorted_row!(1), sorted_row!(2));
        let (low, high) = (a[0].max(b[0]).max(c[0]), a[2].min(b[2]).min(c[2]));
        let mut median = middle(low, middle(a[1], b[1], c[1]), high);
        if has_nan {
            let top = a[2].max(b[2]).max(c[2]);
            median = top.simd_eq(K::HIGHEST).select(top, median);
        }
        median.store_slice(block);
    }
}

/// The median is the largest key that no more than half of the neighbours lie below. Only the bits
/// in which neighbours differ need a search.
///
/// # Safety
/// As many keys as `result` holds must be readable at each neighbour.
#[inline(always)]
unsafe fn by_bits<S: Simd, K: Key>(
    simd: S,
    neighbours: &[*const K],
    has_nan: bool,
    result: &mut [K],
) {
    let lanes = K::Vector::<S>::LEN;
    let splat = |key| K::Vector::<S>::splat(simd, key);
    // Counts start at the lowest key, so that they can use all bits.
    let (zero, none) = (splat(K::wrapped(0)), splat(K::LOWEST));
    let half = splat(K::wrapped(K::LOWEST.widened() + neighbours.len() as i32 / 2));
    for (index, block) in result.chunks_exact_mut(4 * lanes).enumerate() {
        let read = |neighbour: &*const K| -> [K::Vector<S>; 4] {
            // SAFETY: the caller's promise.
            unsafe { load_four(simd, neighbour.add(4 * lanes * index)) }
        };
        let first = read(&neighbours[0]);
        let (mut top, mut differences) = (first, zero);
        for neighbour in neighbours {
            for (n, keys) in read(neighbour).into_iter().enumerate() {
                differences |= keys ^ first[n];
                top[n] = top[n].max(keys);
            }
        }
        let varying = differences.as_slice().iter().fold(0, |all, key| all | key.widened());
        // Varying bits start at their lower value, which for the sign is 1.
        let lower = splat(K::wrapped(varying & K::LOWEST.widened()));
        let mut found = first;
        for keys in &mut found {
            *keys = (*keys & splat(K::wrapped(!varying))) | lower;
        }
        let mut open = varying as u32 & (u32::MAX >> (32 - 8 * size_of::<K>()));
        while let Some(position) = open.checked_ilog2() {
            open ^= 1 << position;
            let (mut candidates, mut below) = (found, [none; 4]);
            for candidate in &mut candidates {
                *candidate ^= splat(K::wrapped(1 << position));
            }
            for neighbour in neighbours {
                for (n, keys) in read(neighbour).into_iter().enumerate() {
                    below[n] -= keys.simd_lt(candidates[n]).select(splat(K::wrapped(-1)), zero);
                }
            }
            for n in 0..4 {
                found[n] = below[n].simd_gt(half).select(found[n], candidates[n]);
            }
        }
        for n in (0..4).filter(|_| has_nan) {
            found[n] = top[n].simd_eq(K::HIGHEST).select(top[n], found[n]);
        }
        store_all(&found, block);
    }
}
