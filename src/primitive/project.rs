//! Reductions along the middle axis of (depth, height, width). The result has a height of 1.

use super::morphology::Extreme;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;

pub trait Project {
    /// NaN wins.
    fn project_extreme(&self, image: &Image, extreme: Extreme, dtype: DType) -> Result<Image>;

    /// The sum divided by `divisor` in float32, or the sum itself if that is 1.
    ///
    /// Integers are added exactly. Floats are rounded to the fixed point that leaves
    /// [`fixed_point_bits`] for the largest of their line, so no order of work changes their sum.
    fn project_sum(&self, image: &Image, divisor: f32, dtype: DType) -> Result<Image>;

    /// The pixel that has `rank` others of its line before it; and the next, or the same if it is
    /// the last. NaN wins. A signed integer of a pixel's size can count the pixels of a line.
    fn project_rank(&self, image: &Image, rank: usize) -> Result<[Image; 2]>;
}

/// As many as a 64-bit sum of `length` values allows, and a double's rounding can produce.
pub fn fixed_point_bits(length: usize) -> i32 {
    (62 - length.next_power_of_two().ilog2() as i32).min(50)
}
