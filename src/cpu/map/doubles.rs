//! Float functions that work in doubles, which leaves the rounding to float32 as the only error of
//! note. So 10² is 100. As those in [`super::math`], they give NaN outside their usual range.

use std::f64::consts::{FRAC_1_PI, LN_2, LOG2_E, LOG10_2, PI};

use super::math::{exponent_and_factor, is_normal_and_positive};

/// Added to a double, this leaves the nearest integer in the low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

#[inline(always)]
fn polynomial<const N: usize>(x: f64, rising: [f64; N]) -> f64 {
    let mut sum = rising[N - 1];
    for power in (0..N - 1).rev() {
        sum = sum.mul_add(x, rising[power]);
    }
    sum
}

/// 1 / n! for n = `first`, `first + step`, ….
const fn reciprocal_factorials<const N: usize>(first: usize, step: usize) -> [f64; N] {
    let (mut terms, mut factorial, mut n) = ([0.0; N], 1.0, 0);
    while n <= first + step * (N - 1) {
        if n >= first && (n - first).is_multiple_of(step) {
            terms[(n - first) / step] = 1.0 / factorial;
        }
        n += 1;
        factorial *= n as f64;
    }
    terms
}

#[inline(always)]
fn two_to_the(x: f64) -> f64 {
    // Far enough for float32 to give 0 or infinity.
    let x = x.clamp(-200.0, 200.0);
    let shifted = x + ROUNDER;
    let fraction = (x - (shifted - ROUNDER)) * LN_2;
    let scale = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    polynomial(fraction, const { reciprocal_factorials::<9>(0, 1) }) * scale
}

#[inline(always)]
fn binary_logarithm(x: f32) -> f64 {
    let (exponent, factor) = exponent_and_factor(x);
    // A division of floats and one correction take half the time of a division of doubles.
    let (inverse, factor) = (f64::from(1.0 / (factor + 1.0)), f64::from(factor));
    let rough = (factor - 1.0) * inverse;
    let ratio = rough.mul_add(-(factor + 1.0), factor - 1.0).mul_add(inverse, rough);
    let series = [1.0, 1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0, 1.0 / 9.0, 1.0 / 11.0, 1.0 / 13.0];
    let usual = (2.0 * LOG2_E * ratio).mul_add(polynomial(ratio * ratio, series), exponent.into());
    let unusual = if x == 0.0 { f64::NEG_INFINITY } else { f64::NAN };
    if is_normal_and_positive(x) { usual } else { unusual }
}

#[inline(always)]
pub fn log10(x: f32) -> f32 {
    (binary_logarithm(x) * LOG10_2) as f32
}

#[inline(always)]
pub fn power(base: f32, exponent: f32) -> f32 {
    let usual = two_to_the(binary_logarithm(base) * f64::from(exponent)) as f32;
    if base.is_sign_negative() { f32::NAN } else { usual }
}

#[inline(always)]
pub fn cbrt(x: f32) -> f32 {
    (two_to_the(binary_logarithm(x.abs()) * (1.0 / 3.0)) as f32).copysign(x)
}

#[inline(always)]
pub fn hypot(a: f32, b: f32) -> f32 {
    let (a, b) = (f64::from(a), f64::from(b));
    (a * a + b * b).sqrt() as f32
}

/// Exact while the quotient and the divisor fit one double together.
#[inline(always)]
pub fn fmod(dividend: f32, divisor: f32) -> f32 {
    let (a, b) = (f64::from(dividend), f64::from(divisor));
    let quotient = (a / b).trunc();
    let remainder = ((a - quotient * b) as f32).copysign(dividend);
    if quotient.abs() < f64::from(1 << 28) { remainder } else { f32::NAN }
}

/// sin(x + `phase` π), for a phase of 0 or ½.
#[inline(always)]
fn sine(x: f32, phase: f64) -> f64 {
    // π in two parts, of which the first is short enough to multiply exactly.
    const PI_HEAD: f64 = f64::from_bits(PI.to_bits() >> 24 << 24);
    const PI_TAIL: f64 = (PI - PI_HEAD) + 1.224_646_799_147_353_2e-16;
    let shifted = f64::from(x) * FRAC_1_PI + phase + ROUNDER;
    let half_turns = shifted - ROUNDER - phase;
    let angle = half_turns.mul_add(-PI_TAIL, half_turns.mul_add(-PI_HEAD, x.into()));
    let sine = angle * polynomial(-angle * angle, const { reciprocal_factorials::<7>(1, 2) });
    let usual = f64::from_bits(sine.to_bits() ^ (shifted.to_bits() << 63));
    if x.abs() < 1e6 { usual } else { f64::NAN }
}

#[inline(always)]
pub fn sin(x: f32) -> f32 {
    sine(x, 0.0) as f32
}

#[inline(always)]
pub fn cos(x: f32) -> f32 {
    sine(x, 0.5) as f32
}

#[inline(always)]
pub fn tan(x: f32) -> f32 {
    (sine(x, 0.0) / sine(x, 0.5)) as f32
}
