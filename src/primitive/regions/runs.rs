//! Runs of equal ids along x, and the sums over one run's pixels.

use bytemuck::{Pod, Zeroable};

use crate::image::Shape;

/// No run crosses a multiple of this along x, which keeps its sums within 64 bits.
pub const LONGEST_RUN: usize = 256;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct LabelRun {
    /// Counted through all planes.
    pub row: u32,
    pub x: u32,
    pub length: u32,
    pub label: u32,
}

impl LabelRun {
    #[inline(always)]
    pub fn start(self, shape: Shape) -> usize {
        self.row as usize * shape.width + self.x as usize
    }

    /// The coordinates of the first pixel along x, y and z.
    #[inline(always)]
    pub fn corner(self, shape: Shape) -> [u32; 3] {
        match shape.height as u32 {
            height if self.row < height => [self.x, self.row, 0],
            height => [self.x, self.row % height, self.row / height],
        }
    }
}

/// Sums over a run's pixels as integers: floats count units of 2^[`unit_exponent`], rounded.
/// They are 0 if a pixel is not finite.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct RunSums {
    /// The smallest and largest order key.
    pub keys: [u32; 2],
    pub sum: i64,
    /// Of each pixel times its place in the run.
    pub moment: i64,
    /// Of each pixel's excess over the smallest, after a right shift by [`square_shift`].
    pub squares: u64,
}

/// Leaves 40 bits for the float of the largest magnitude.
#[inline(always)]
pub fn unit_exponent(low: f32, high: f32) -> i32 {
    (low.abs().to_bits().max(high.abs().to_bits()) >> 23) as i32 - 166
}

/// Leaves 27 bits of a run's range.
#[inline(always)]
pub fn square_shift(range: u64) -> u32 {
    (u64::BITS - range.leading_zeros()).saturating_sub(27)
}

/// A float as a count of units, by the rule of `kernels/regions/intensities.cl`.
#[inline(always)]
pub fn in_units(value: f32, exponent: i32) -> i64 {
    let rounder = f64::from_bits(((exponent + 52 + 1023) as u64) << 52 | 1 << 51);
    (f64::from(value) + rounder).to_bits() as i64 - rounder.to_bits() as i64
}

/// The exponent is that of a normal double.
#[inline(always)]
pub fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
