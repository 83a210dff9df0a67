//! Float functions without branches or calls, so that loops over them vectorise.
//!
//! Outside its usual range each gives NaN, and the caller asks `libm` instead. The polynomials in
//! float32 are minimax fits, good to the last place or two.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2, LOG2_E, PI};

/// Added to a float, this leaves the nearest integer in the low bits.
const ROUNDER: f32 = (3 << 22) as f32;
/// What [`LN_2`] lacks.
const LN_2_TAIL: f32 = (std::f64::consts::LN_2 - LN_2 as f64) as f32;
/// Up to here, eˣ and its power of two are finite.
const LARGEST_EXPONENT: f32 = 88.0;

/// NaN wins, and −0 is below +0.
#[inline(always)]
pub fn minimum(a: f32, b: f32) -> f32 {
    let [one, other] = [if a < b { a } else { b }, if b < a { b } else { a }];
    f32::from_bits(one.to_bits() | other.to_bits())
}

#[inline(always)]
pub fn maximum(a: f32, b: f32) -> f32 {
    -minimum(-a, -b)
}

#[inline(always)]
fn polynomial<const N: usize>(x: f32, rising: [f32; N]) -> f32 {
    let mut sum = rising[N - 1];
    for power in (0..N - 1).rev() {
        sum = sum.mul_add(x, rising[power]);
    }
    sum
}

/// eˣ − 1 within ±½ ln 2.
#[inline(always)]
fn small_expm1(x: f32) -> f32 {
    let terms = [0.499_999_97, 0.166_665_43, 0.041_667_2, 0.008_366_538, 0.001_388_251_8];
    (x * x).mul_add(polynomial(x, terms), x)
}

/// The `n` and `r` of eˣ = 2ⁿ (1 + r).
#[inline(always)]
fn exponential_parts(x: f32) -> (i32, f32) {
    let shifted = x.mul_add(LOG2_E, ROUNDER);
    let whole = shifted - ROUNDER;
    let rest = whole.mul_add(-LN_2_TAIL, whole.mul_add(-LN_2, x));
    (shifted.to_bits().wrapping_sub(ROUNDER.to_bits()) as i32, small_expm1(rest))
}

#[inline(always)]
fn two_to_the(whole: i32) -> f32 {
    f32::from_bits((whole.wrapping_add(127) << 23) as u32)
}

/// In two steps, which reach both the subnormal numbers and infinity.
#[inline(always)]
fn scaled(value: f32, whole: i32) -> f32 {
    value * two_to_the(whole >> 1) * two_to_the(whole - (whole >> 1))
}

/// `of(x)`, but 0 below `lowest`, where the product would underflow slowly. NaN passes.
#[inline(always)]
fn growing(x: f32, lowest: f32, highest: f32, of: impl Fn(f32) -> f32) -> f32 {
    let value = of(if x > highest {
        highest
    } else if x < lowest {
        0.0
    } else {
        x
    });
    if x < lowest { 0.0 } else { value }
}

#[inline(always)]
pub fn exp(x: f32) -> f32 {
    growing(
        x,
        -104.0,
        89.0,
        #[inline(always)]
        |x| {
            let (whole, rest) = exponential_parts(x);
            scaled(1.0 + rest, whole)
        },
    )
}

#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    growing(
        x,
        -151.0,
        129.0,
        #[inline(always)]
        |x| {
            let shifted = x + ROUNDER;
            let whole = shifted.to_bits().wrapping_sub(ROUNDER.to_bits()) as i32;
            scaled(1.0 + small_expm1((x - (shifted - ROUNDER)) * LN_2), whole)
        },
    )
}

#[inline(always)]
pub fn expm1(x: f32) -> f32 {
    let (whole, rest) = exponential_parts(if x < -20.0 { -20.0 } else { x });
    let usual = two_to_the(whole).mul_add(rest, two_to_the(whole) - 1.0).copysign(x);
    if x <= LARGEST_EXPONENT { usual } else { f32::NAN }
}

#[inline(always)]
pub fn sinh(x: f32) -> f32 {
    let excess = expm1(x.abs());
    (0.5 * (excess + excess / (excess + 1.0))).copysign(x)
}

#[inline(always)]
pub fn cosh(x: f32) -> f32 {
    let growth = expm1(x.abs()) + 1.0;
    0.5 * growth + 0.5 / growth
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let excess = expm1(2.0 * if x.abs() > 10.0 { 10.0 } else { x.abs() });
    (excess / (excess + 2.0)).copysign(x)
}

/// Splits a normal, positive number into a power of two and a factor between √½ and √2.
#[inline(always)]
pub fn exponent_and_factor(x: f32) -> (i32, f32) {
    let bits = x.to_bits() as i32;
    let exponent = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    (exponent, f32::from_bits(bits.wrapping_sub(exponent << 23) as u32))
}

#[inline(always)]
pub fn is_normal_and_positive(x: f32) -> bool {
    x.to_bits().wrapping_sub(f32::MIN_POSITIVE.to_bits())
        <= f32::MAX.to_bits() - f32::MIN_POSITIVE.to_bits()
}

/// `combine` gets the exponent, and the natural logarithm of the factor.
#[inline(always)]
fn logarithm(x: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let terms = [
        -0.499_999_9,
        0.333_339_5,
        -0.250_017_55,
        0.199_620_72,
        -0.165_705_08,
        0.149_179_74,
        -0.143_075_18,
        0.087_348_364,
    ];
    let (exponent, factor) = exponent_and_factor(x);
    let excess = factor - 1.0;
    let usual =
        combine(exponent as f32, (excess * excess).mul_add(polynomial(excess, terms), excess));
    let unusual = if x == 0.0 { f32::NEG_INFINITY } else { f32::NAN };
    if is_normal_and_positive(x) { usual } else { unusual }
}

#[inline(always)]
pub fn log(x: f32) -> f32 {
    logarithm(
        x,
        #[inline(always)]
        |exponent, rest| exponent.mul_add(LN_2, rest),
    )
}

#[inline(always)]
pub fn log2(x: f32) -> f32 {
    logarithm(
        x,
        #[inline(always)]
        |exponent, rest| rest.mul_add(LOG2_E, exponent),
    )
}

#[inline(always)]
pub fn log1p(x: f32) -> f32 {
    let sum = 1.0 + x;
    (log(sum) + (x - (sum - 1.0)) / sum).copysign(x)
}

#[inline(always)]
pub fn asinh(x: f32) -> f32 {
    log1p(x.abs() + x * x / (1.0 + x.mul_add(x, 1.0).sqrt())).copysign(x)
}

#[inline(always)]
pub fn acosh(x: f32) -> f32 {
    let excess = if x >= 1.0 { x - 1.0 } else { f32::NAN };
    log1p(excess + excess.mul_add(excess, 2.0 * excess).sqrt())
}

#[inline(always)]
pub fn atanh(x: f32) -> f32 {
    let usual = (0.5 * log1p(2.0 * x.abs() / (1.0 - x.abs()))).copysign(x);
    if x.abs() < 1.0 { usual } else { f32::NAN }
}

#[inline(always)]
pub fn atan2(y: f32, x: f32) -> f32 {
    let terms = [
        -0.333_331_53,
        0.199_937_73,
        -0.142_110_56,
        0.106_660_04,
        -0.075_522_125,
        0.043_211_836,
        -0.016_367_914,
        0.002_920_688_6,
    ];
    let is_steep = y.abs() > x.abs();
    let (less, more) = if is_steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    let slope = less / if more == 0.0 { 1.0 } else { more };
    let angle = (slope * slope * slope).mul_add(polynomial(slope * slope, terms), slope);
    let angle = if is_steep { FRAC_PI_2 - angle } else { angle };
    if x.is_sign_negative() { PI - angle } else { angle }.copysign(y)
}

#[inline(always)]
pub fn atan(x: f32) -> f32 {
    atan2(x, 1.0)
}

#[inline(always)]
pub fn asin(x: f32) -> f32 {
    atan2(x, x.mul_add(-x, 1.0).sqrt())
}

#[inline(always)]
pub fn acos(x: f32) -> f32 {
    atan2(x.mul_add(-x, 1.0).sqrt(), x)
}
