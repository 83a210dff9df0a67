//! Means in which a neighbour counts by its likeness to the pixel: the bilateral filter, and
//! non-local means.

use super::window::Weights;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;

pub trait Likeness {
    /// In float32, with the edge pixels repeated. For each neighbour of the spans in turn:
    ///
    /// - `unlike` adds up the squared differences between the patches around the pixel and the
    ///   neighbour. From 0 it adds rows, a row adds its columns, and a column its planes.
    /// - `weight = power_of_two(fma(unlike, scale, the neighbour's value in search))`.
    /// - From 0, `sum = fma(weight, neighbour - pixel, sum)` and `total += weight`.
    ///
    /// The result is `pixel + sum / total`.
    fn mean_of_alike(&self, image: &Image, means: &Means, dtype: DType) -> Result<Image>;
}

pub struct Means {
    /// The neighbours, each with the binary logarithm of its weight if it is the pixel's equal.
    pub search: Weights,
    /// The radii of a patch along z, y and x.
    pub patch: [usize; 3],
    /// Below 0.
    pub scale: f32,
}

/// A weight this low adds nothing, and keeps products clear of the slow subnormal numbers.
pub const LOWEST_EXPONENT: f32 = -64.0;
/// Added to a float, this leaves the nearest integer in the low bits.
pub const ROUNDER: f32 = (3 << 22) as f32;
/// Of 2ˣ within ±½, from the first power up. It is good to four parts in a million.
pub const TERMS: [f32; 4] = [0.693_124_2, 0.240_240_99, 0.055_906_424, 0.009_582_853];

/// Of an exponent that is first brought between [`LOWEST_EXPONENT`] and 0. NaN counts as the lowest.
#[inline(always)]
pub fn power_of_two(exponent: f32) -> f32 {
    let exponent = if exponent > LOWEST_EXPONENT { exponent } else { LOWEST_EXPONENT };
    let exponent = if exponent < 0.0 { exponent } else { 0.0 };
    let shifted = exponent + ROUNDER;
    let rest = exponent - (shifted - ROUNDER);
    let [first, second, third, fourth] = TERMS;
    let factor = fourth.mul_add(rest, third).mul_add(rest, second).mul_add(rest, first);
    f32::from_bits(factor.mul_add(rest, 1.0).to_bits().wrapping_add(shifted.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_of_two_are_close() {
        for exponent in (0..6400).map(|step| step as f32 / -100.0) {
            assert!((power_of_two(exponent) / exponent.exp2() - 1.0).abs() < 4e-6);
        }
        assert_eq!(power_of_two(3.0), 1.0);
    }
}
