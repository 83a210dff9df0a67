//! Merging lines of groups, by the arithmetic of `crate::primitive::moments`.

use fearless_simd::prelude::*;

use crate::cpu::memory::Scratch;
use crate::cpu::simd::{load, padded};
use crate::primitive::moments::{Merge, Statistic};

/// A line of groups, with a line of floats for each of their parts.
pub struct Groups<const P: usize> {
    floats: Scratch,
    pitch: usize,
}

/// Where a line of groups starts. Without a pitch it is a line of single pixels.
#[derive(Clone, Copy)]
pub struct Term {
    pub start: *const f32,
    pub pitch: Option<usize>,
    pub merge: Merge,
}

// SAFETY: a term only names a place. Whoever reads there vouches for it.
unsafe impl Send for Term {}

#[derive(Clone, Copy)]
pub struct Ending {
    pub statistic: Statistic,
    pub pixels: f32,
}

impl<const P: usize> Groups<P> {
    /// With room for the block that padding may add.
    pub fn new(length: usize) -> Self {
        let pitch = (padded::<f32>(length) + padded::<f32>(1)) | 16;
        Self { floats: Scratch::new::<f32>(P * pitch), pitch }
    }

    pub fn part(&mut self, index: usize) -> &mut [f32] {
        &mut self.floats.get_mut()[index * self.pitch..][..self.pitch]
    }

    pub fn term(&self, offset: usize, merge: Merge) -> Term {
        let start = self.floats.get::<f32>().as_ptr().wrapping_add(offset);
        Term { start, pitch: Some(self.pitch), merge }
    }

    /// Makes the first `length` groups the merge of the terms.
    ///
    /// # Safety
    /// The [`padded`] length must be readable in each part of each term.
    pub unsafe fn merge(&mut self, terms: &[Term], length: usize) {
        let length = padded::<f32>(length);
        // SAFETY: the caller's promise.
        vectorized!(simd => unsafe {
            match P {
                1 => self.merge_with::<_, 4>(simd, terms, length),
                _ => self.merge_with::<_, 2>(simd, terms, length),
            }
        });
    }

    /// Several chains of merges hide each other's latency.
    #[inline(always)]
    unsafe fn merge_with<S: Simd, const CHAINS: usize>(
        &mut self,
        simd: S,
        terms: &[Term],
        length: usize,
    ) {
        let (lanes, pitch, floats) = (S::f32s::LEN, self.pitch, self.floats.get_mut::<f32>());
        let (&first, later) = terms.split_first().expect("a merge has a term");
        for x in (0..length).step_by(CHAINS * lanes) {
            let mut chains = [[S::f32s::splat(simd, 0.0); P]; CHAINS];
            for (index, group) in chains.iter_mut().enumerate() {
                // SAFETY: the caller's promise.
                *group = unsafe { read(simd, &first, x + index * lanes) };
            }
            for term in later {
                for (index, group) in chains.iter_mut().enumerate() {
                    // SAFETY: the caller's promise.
                    let next = unsafe { read(simd, term, x + index * lanes) };
                    *group = merged::<S, P>(*group, next, term.merge);
                }
            }
            for part in 0..P {
                let target = &mut floats[part * pitch + x..][..CHAINS * lanes];
                for (group, target) in chains.iter().zip(target.chunks_exact_mut(lanes)) {
                    group[part].store_slice(target);
                }
            }
        }
    }

    /// The statistic of the first `length` groups.
    pub fn finish(&mut self, Ending { statistic, pixels }: Ending, length: usize) -> &[f32] {
        let values = &mut self.part(P - 1)[..length];
        match statistic {
            Statistic::Mean => vectorized!(_ => values.iter_mut().for_each(|sum| *sum /= pixels)),
            Statistic::Variance => {}
            Statistic::StandardDeviation => {
                vectorized!(_ => values.iter_mut().for_each(|value| *value = value.sqrt()));
            }
        }
        values
    }
}

/// # Safety
/// A vector must be readable at `x` in each part.
#[inline(always)]
unsafe fn read<S: Simd, const P: usize>(simd: S, term: &Term, x: usize) -> [S::f32s; P] {
    // SAFETY: the caller's promise.
    let mut group: [S::f32s; P] = [unsafe { load(simd, term.start.add(x)) }; P];
    for part in 1..P {
        group[part] = match term.pitch {
            // SAFETY: the caller's promise.
            Some(pitch) => unsafe { load(simd, term.start.add(part * pitch + x)) },
            #[expect(clippy::eq_op, reason = "0, unless the pixel is not finite")]
            None => group[0] - group[0],
        };
    }
    group
}

#[inline(always)]
fn merged<S: Simd, const P: usize>(
    mut a: [S::f32s; P],
    b: [S::f32s; P],
    merge: Merge,
) -> [S::f32s; P] {
    if let ([high, low, variance], &[b_high, b_low, b_variance]) = (&mut a[..], &b[..]) {
        let gap = (b_high - *high) + (b_low - *low);
        let moved = gap.mul_add_precise(merge.share, *low);
        let spread = (gap * merge.rest).mul_add_precise(gap, b_variance);
        *variance = spread.mul_add_precise(merge.share, *variance * merge.rest);
        (*high, *low) = (*high + moved, moved - ((*high + moved) - *high));
    } else {
        a[0] += b[0];
    }
    a
}
