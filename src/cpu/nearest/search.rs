//! Blocks of neighbouring pixels, and their search outward where sources are near.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};

use super::{Axis, Field};
use crate::primitive::nearest::square_of;

pub const LANES: usize = 16;
const VECTORS: usize = 2;
/// Pixels that search together, as far as the furthest of them must.
pub const BLOCK: usize = LANES * VECTORS;

/// The best squares so far, and with `LABELS` their ids.
#[derive(Clone, Copy)]
pub struct Block<S: Simd, const LABELS: bool> {
    pub squares: [f32x16<S>; VECTORS],
    pub ids: [u32x16<S>; VECTORS],
}

#[inline(always)]
pub fn load<S: Simd, V: SimdBase<S>>(simd: S, values: &[V::Element], at: usize) -> [V; VECTORS] {
    let values = &values[at..at + BLOCK];
    [V::from_slice(simd, &values[..LANES]), V::from_slice(simd, &values[LANES..])]
}

impl<S: Simd, const LABELS: bool> Block<S, LABELS> {
    #[inline(always)]
    pub fn splat(simd: S, square: f32, id: u32) -> Self {
        Self {
            squares: [f32x16::splat(simd, square); VECTORS],
            ids: [u32x16::splat(simd, id); VECTORS],
        }
    }

    #[inline(always)]
    pub fn load(simd: S, field: &Field, at: usize) -> Self {
        let ids = if LABELS { load(simd, &field.ids, at) } else { Self::splat(simd, 0.0, 0).ids };
        Self { squares: load(simd, &field.squares, at), ids }
    }

    #[inline(always)]
    pub fn store(self, field: &mut Field, at: usize) {
        for n in 0..VECTORS {
            self.squares[n].store_slice(&mut field.squares[at + n * LANES..][..LANES]);
            if LABELS {
                self.ids[n].store_slice(&mut field.ids[at + n * LANES..][..LANES]);
            }
        }
    }

    /// Lanes from `count` on hold no pixel, and as sources they keep nobody searching.
    #[inline(always)]
    pub fn with_pixels(mut self, simd: S, count: usize) -> Self {
        if count < BLOCK {
            for n in 0..VECTORS {
                let lanes = u32x16::from_fn(
                    simd,
                    #[inline(always)]
                    |lane| (LANES * n + lane) as u32,
                );
                self.squares[n] =
                    lanes.simd_lt(count as u32).select(self.squares[n], f32x16::splat(simd, 0.0));
            }
        }
        self
    }

    #[inline(always)]
    pub fn largest(self) -> f32x16<S> {
        self.squares[0].max(self.squares[1])
    }

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "indices keep the vectors in registers")]
    pub fn take_nearer(&mut self, other: Self, extra: [f32x16<S>; VECTORS]) {
        for n in 0..VECTORS {
            let (square, best) = (other.squares[n] + extra[n], self.squares[n]);
            if LABELS {
                let wins = square.simd_lt(best)
                    | (square.simd_eq(best) & other.ids[n].simd_gt(self.ids[n]));
                self.ids[n] = wins.select(other.ids[n], self.ids[n]);
            }
            self.squares[n] = best.min(square);
        }
    }
}

/// Where a block lies in a field.
pub struct Place {
    pub start: usize,
    pub pixels: usize,
    pub stride: usize,
    /// The steps that lead to other pixels, backward and forward.
    pub room: [usize; 2],
}

/// None if it would take more than `most_steps`.
#[inline(always)]
pub fn search<S: Simd, const LABELS: bool>(
    simd: S,
    field: &Field,
    axis: Axis,
    Place { start, pixels, stride, room }: Place,
    most_steps: usize,
) -> Option<Block<S, LABELS>> {
    let mut best = Block::load(simd, field, start).with_pixels(simd, pixels);
    for steps in 1..axis.reach.min(room[0].max(room[1])) + 1 {
        let extra = f32x16::splat(simd, square_of(axis.size, steps as i32 as f32));
        if !best.largest().simd_ge(extra).any_true() {
            break;
        }
        if steps > most_steps {
            return None;
        }
        // Beyond an end the last pixel is read again, which cannot win from further away.
        let (back, on) = (start - steps.min(room[0]) * stride, start + steps.min(room[1]) * stride);
        best.take_nearer(Block::load(simd, field, back), [extra; VECTORS]);
        best.take_nearer(Block::load(simd, field, on), [extra; VECTORS]);
    }
    Some(best)
}
