//! Transforming as many lines as a vector has lanes, in place.

use fearless_simd::prelude::*;

use super::butterflies::{Point, butterfly};
use crate::cpu::simd::load;
use crate::primitive::fourier::{Complex, Plan, Stage};

/// A block of so many points stays in L1 through all the stages that are left.
const LEAF_POINTS: usize = 160;

/// The real and the imaginary parts of some memory, which threads share out among themselves.
#[derive(Clone, Copy)]
pub struct Parts {
    pub re: *mut f32,
    pub im: *mut f32,
}

// SAFETY: whoever reads or writes through these must have that range to itself.
unsafe impl Sync for Parts {}

impl Parts {
    /// Lines in which each point's real vector is followed by its imaginary one.
    pub fn of_lines(floats: &mut [f32], lanes: usize) -> Self {
        let re = floats.as_mut_ptr();
        Self { re, im: re.wrapping_add(lanes) }
    }

    #[inline(always)]
    pub fn skip(self, floats: usize) -> Self {
        Self { re: self.re.wrapping_add(floats), im: self.im.wrapping_add(floats) }
    }

    /// In such lines.
    #[inline(always)]
    pub fn point<S: Simd>(self, index: usize) -> Self {
        self.skip(2 * S::f32s::LEN * index)
    }

    fn swapped(self) -> Self {
        Self { re: self.im, im: self.re }
    }

    /// # Safety
    /// A vector must be readable in both parts.
    #[inline(always)]
    pub unsafe fn get<S: Simd>(self, simd: S) -> Point<S> {
        // SAFETY: the caller's promise.
        unsafe { Point { re: load(simd, self.re), im: load(simd, self.im) } }
    }

    /// # Safety
    /// A vector must be writable in both parts.
    #[inline(always)]
    pub unsafe fn set<S: Simd>(self, point: Point<S>) {
        // SAFETY: the caller's promise.
        unsafe {
            store::<S>(self.re, point.re);
            store::<S>(self.im, point.im);
        }
    }
}

/// # Safety
/// A vector must be writable there.
#[inline(always)]
pub unsafe fn store<S: Simd>(to: *mut f32, vector: S::f32s) {
    // SAFETY: the caller's promise.
    unsafe {
        std::hint::assert_unchecked(!to.is_null());
        vector.store_slice(std::slice::from_raw_parts_mut(to, S::f32s::LEN));
    }
}

/// # Safety
/// The lines must have room for `plan.size` points, of which the first `plan.length` are set.
pub unsafe fn forward(plan: &Plan, lines: Parts) {
    // SAFETY: the caller's promise.
    unsafe {
        if !plan.has_chirp() {
            return stages::<false>(plan, lines);
        }
        multiply(lines, &plan.chirp, plan.size);
        stages::<false>(plan, lines);
        multiply(lines, &plan.response, plan.size);
        stages::<true>(plan, lines.swapped());
        multiply(lines, &plan.chirp, plan.length);
    }
}

/// # Safety
/// As for [`forward`].
pub unsafe fn backward(plan: &Plan, lines: Parts) {
    // SAFETY: the caller's promise.
    unsafe {
        match plan.has_chirp() {
            true => forward(plan, lines.swapped()),
            false => stages::<true>(plan, lines.swapped()),
        }
    }
}

/// Points beyond the factors become 0, up to `size`.
unsafe fn multiply(lines: Parts, factors: &[Complex], size: usize) {
    #[inline(always)]
    unsafe fn with<S: Simd>(simd: S, lines: Parts, factors: &[Complex], size: usize) {
        for index in 0..size {
            let at = lines.point::<S>(index);
            // SAFETY: the lines hold `size` points.
            unsafe {
                at.set(match factors.get(index) {
                    Some(&factor) => at.get(simd).times(Point::splat(simd, factor)),
                    None => Point::splat(simd, [0.0; 2]),
                });
            }
        }
    }
    // SAFETY: the caller's promise.
    vectorized!(simd => unsafe { with(simd, lines, factors, size) })
}

/// Depth first, so that most stages find their points in a near cache.
unsafe fn stages<const UNSCRAMBLES: bool>(plan: &Plan, lines: Parts) {
    let wide = plan.stages.iter().take_while(|stage| stage.block() > LEAF_POINTS).count();
    let (outer, inner) = plan.stages.split_at(wide);
    let leaf = inner.first().map_or(1, |stage| stage.block());
    let run = |stage: &Stage, first: usize, points: usize| {
        let twiddles = &plan.twiddles[plan.size - stage.block()..];
        // SAFETY: the points are whole blocks of the stage, within the plan's size.
        unsafe { run_stage::<UNSCRAMBLES>(*stage, lines, first..first + points, twiddles) }
    };
    for first in (0..plan.size).step_by(leaf) {
        if UNSCRAMBLES {
            inner.iter().rev().for_each(|stage| run(stage, first, leaf));
            let ended =
                outer.iter().rev().take_while(|stage| (first + leaf).is_multiple_of(stage.block()));
            ended.for_each(|stage| run(stage, first + leaf - stage.block(), stage.block()));
        } else {
            let begun = outer.iter().filter(|stage| first.is_multiple_of(stage.block()));
            begun.for_each(|stage| run(stage, first, stage.block()));
            inner.iter().for_each(|stage| run(stage, first, leaf));
        }
    }
}

#[inline(never)]
unsafe fn run_stage<const UNSCRAMBLES: bool>(
    Stage { radix, span }: Stage,
    lines: Parts,
    points: std::ops::Range<usize>,
    twiddles: &[Complex],
) {
    assert!(twiddles.len() >= (radix - 1) * span);
    // SAFETY: the caller's promise, and the twiddles were just counted.
    vectorized!(simd => unsafe {
        match radix {
            2 => blocks::<_, 2, UNSCRAMBLES>(simd, lines, points, span, twiddles),
            3 => blocks::<_, 3, UNSCRAMBLES>(simd, lines, points, span, twiddles),
            4 => blocks::<_, 4, UNSCRAMBLES>(simd, lines, points, span, twiddles),
            5 => blocks::<_, 5, UNSCRAMBLES>(simd, lines, points, span, twiddles),
            _ => blocks::<_, 8, UNSCRAMBLES>(simd, lines, points, span, twiddles),
        }
    })
}

#[inline(always)]
unsafe fn blocks<S: Simd, const RADIX: usize, const UNSCRAMBLES: bool>(
    simd: S,
    lines: Parts,
    points: std::ops::Range<usize>,
    span: usize,
    twiddles: &[Complex],
) {
    let mut first = points.start;
    // SAFETY: each index lies in a block within `points`, and each twiddle in the stage's table.
    unsafe {
        while span == 1 && first < points.end {
            one::<S, RADIX, UNSCRAMBLES>(simd, lines.point::<S>(first), 1, None);
            first += RADIX;
        }
        while first < points.end {
            for j in 0..span {
                let (at, own) = (lines.point::<S>(first + j), twiddles.as_ptr().add(j));
                one::<S, RADIX, UNSCRAMBLES>(simd, at, span, Some(own));
            }
            first += RADIX * span;
        }
    }
}

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "the index is the point's place too")]
unsafe fn one<S: Simd, const RADIX: usize, const UNSCRAMBLES: bool>(
    simd: S,
    at: Parts,
    span: usize,
    twiddles: Option<*const Complex>,
) {
    let mut x = [Point::splat(simd, [0.0; 2]); 8];
    // SAFETY: the caller's promise.
    unsafe {
        for q in 0..RADIX {
            x[q] = at.point::<S>(q * span).get(simd);
            if let Some(twiddles) = twiddles.filter(|_| UNSCRAMBLES && q > 0) {
                x[q] = x[q].times(Point::splat(simd, *twiddles.add((q - 1) * span)));
            }
        }
        butterfly::<S, RADIX>(&mut x);
        for q in 0..RADIX {
            if let Some(twiddles) = twiddles.filter(|_| !UNSCRAMBLES && q > 0) {
                x[q] = x[q].times(Point::splat(simd, *twiddles.add((q - 1) * span)));
            }
            at.point::<S>(q * span).set(x[q]);
        }
    }
}
