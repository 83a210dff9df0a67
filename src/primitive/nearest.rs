//! The nearest source of each pixel, by exact Euclidean distance.
//!
//! The first axis longer than 1 is swept: a pixel gets `(size * steps)²` to its nearest source in
//! that line. Along each later axis it gets the least of `earlier + (size * steps)²` over its line,
//! all in float32.
//!
//! That is a minimum of given numbers, so no order of work changes it. Where sources are near, a
//! search goes outward until `(size * steps)²` alone is too large. Elsewhere a backend uses geometry
//! to rule out candidates, but only those that lose by more than rounding could make up, and takes
//! the same float32 minimum over the rest.

use crate::error::Result;
use crate::image::{Image, Shape};

/// The most that one rounding changes a float32, relative to its value.
pub const ROUNDING: f32 = f32::EPSILON / 2.0;

/// Further than this along one axis, float32 can hardly tell a source from its neighbour, and
/// either may be taken.
pub const EXACT_STEPS: usize = 1 << 20;

/// `sizes` are those of a pixel along z, y and x.
pub trait Nearest {
    /// To the nearest false pixel of a boolean image; infinite if there is none.
    fn distances(&self, mask: &Image, sizes: [f32; 3]) -> Result<Image>;

    /// The nearest non-zero id of a uint32 image if its squared distance is within `limit`, else 0.
    /// The larger id wins a tie.
    fn nearest_labels(&self, labels: &Image, sizes: [f32; 3], limit: f32) -> Result<Image>;
}

/// The axis to sweep. It is never x, so that lines lie side by side.
pub fn swept_axis(shape: Shape) -> usize {
    usize::from(shape.depth == 1)
}

#[inline(always)]
pub fn square_of(size: f32, steps: f32) -> f32 {
    (size * steps) * (size * steps)
}

/// The most steps that stay within the limit, on a line of this length.
pub fn reach(size: f32, limit: f32, length: usize) -> usize {
    let estimate = (f64::from(limit).sqrt() / f64::from(size) * 1.000001).min(length as f64 - 1.0);
    let is_within = |&steps: &usize| square_of(size, steps as f32) <= limit;
    (0..=estimate as usize).rev().find(is_within).unwrap_or(0)
}
