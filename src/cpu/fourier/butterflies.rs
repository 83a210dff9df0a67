//! Transforms of 2 to 8 points, with a line in each lane. `kernels/fourier/stages.h` repeats them.

use fearless_simd::prelude::*;

use crate::primitive::fourier::Complex;

const ROOT_OF_HALF: f32 = std::f32::consts::FRAC_1_SQRT_2;
const SINE_OF_THIRD: f32 = 0.866_025_4;
const COSINES_OF_FIFTHS: [f32; 2] = [0.309_017, -0.809_017];
const SINES_OF_FIFTHS: [f32; 2] = [0.951_056_54, 0.587_785_24];

pub struct Point<S: Simd> {
    pub re: S::f32s,
    pub im: S::f32s,
}

impl<S: Simd> Clone for Point<S> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Simd> Copy for Point<S> {}

impl<S: Simd> Point<S> {
    #[inline(always)]
    pub fn splat(simd: S, [re, im]: Complex) -> Self {
        Self { re: S::f32s::splat(simd, re), im: S::f32s::splat(simd, im) }
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self {
            re: self.re.mul_sub_precise(other.re, self.im * other.im),
            im: self.re.mul_add_precise(other.im, self.im * other.re),
        }
    }

    /// The sum and the difference.
    #[inline(always)]
    fn both_ways(self, other: Self) -> [Self; 2] {
        [
            Self { re: self.re + other.re, im: self.im + other.im },
            Self { re: self.re - other.re, im: self.im - other.im },
        ]
    }

    /// The same, with the other turned clockwise by a quarter.
    #[inline(always)]
    fn both_ways_turned(self, other: Self) -> [Self; 2] {
        [
            Self { re: self.re + other.im, im: self.im - other.re },
            Self { re: self.re - other.im, im: self.im + other.re },
        ]
    }

    #[inline(always)]
    fn scaled(self, factor: f32) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }

    #[inline(always)]
    fn plus_scaled(self, other: Self, factor: f32) -> Self {
        Self {
            re: other.re.mul_add_precise(factor, self.re),
            im: other.im.mul_add_precise(factor, self.im),
        }
    }

    /// Clockwise by an eighth.
    #[inline(always)]
    fn turned_slightly(self) -> Self {
        Self { re: self.re + self.im, im: self.im - self.re }.scaled(ROOT_OF_HALF)
    }
}

/// Of the first `RADIX` points.
#[inline(always)]
pub fn butterfly<S: Simd, const RADIX: usize>(x: &mut [Point<S>; 8]) {
    match RADIX {
        2 => [x[0], x[1]] = x[0].both_ways(x[1]),
        3 => {
            let [sum, difference] = x[1].both_ways(x[2]);
            let middle = x[0].plus_scaled(sum, -0.5);
            x[0] = x[0].both_ways(sum)[0];
            [x[1], x[2]] = middle.both_ways_turned(difference.scaled(SINE_OF_THIRD));
        }
        4 => [x[0], x[1], x[2], x[3]] = of_four([x[0], x[1], x[2], x[3]]),
        5 => {
            let ([near, near_apart], [far, far_apart]) =
                (x[1].both_ways(x[4]), x[2].both_ways(x[3]));
            let ([c1, c2], [s1, s2]) = (COSINES_OF_FIFTHS, SINES_OF_FIFTHS);
            let first = x[0].plus_scaled(near, c1).plus_scaled(far, c2);
            let second = x[0].plus_scaled(near, c2).plus_scaled(far, c1);
            x[0] = x[0].both_ways(near.both_ways(far)[0])[0];
            [x[1], x[4]] = first.both_ways_turned(near_apart.scaled(s1).plus_scaled(far_apart, s2));
            [x[2], x[3]] =
                second.both_ways_turned(near_apart.scaled(s2).plus_scaled(far_apart, -s1));
        }
        _ => {
            let even = of_four([x[0], x[2], x[4], x[6]]);
            let odd = of_four([x[1], x[3], x[5], x[7]]);
            [x[0], x[4]] = even[0].both_ways(odd[0]);
            [x[1], x[5]] = even[1].both_ways(odd[1].turned_slightly());
            [x[2], x[6]] = even[2].both_ways_turned(odd[2]);
            [x[3], x[7]] = even[3].both_ways_turned(odd[3].turned_slightly());
        }
    }
}

#[inline(always)]
fn of_four<S: Simd>(x: [Point<S>; 4]) -> [Point<S>; 4] {
    let ([even, even_apart], [odd, odd_apart]) = (x[0].both_ways(x[2]), x[1].both_ways(x[3]));
    let ([y0, y2], [y1, y3]) = (even.both_ways(odd), even_apart.both_ways_turned(odd_apart));
    [y0, y1, y2, y3]
}
