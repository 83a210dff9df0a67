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
    /// - `weight` is 2 to the power `fma(unlike, scale, the neighbour's value in search)`, which is
    ///   first brought between [`LOWEST_EXPONENT`] and 0. NaN counts as the lowest.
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
/// A power of two is split into the nearest whole one and 2ˣ within ±½. That is 1 plus these times
/// x, x², x³ and x⁴, by Horner's rule with `fma`, and good to four parts in a million.
pub const TERMS: [f32; 4] = [0.693_124_2, 0.240_240_99, 0.055_906_424, 0.009_582_853];
