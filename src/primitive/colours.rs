//! Weighted sums of the red, green and blue of each pixel.

use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;

pub trait Colours {
    /// From (frames, pixels, 3 or 4 colours) to (frames, rows of weights, pixels). In float32,
    /// `fma(w[2], blue, fma(w[1], green, fma(w[0], red, offset)))`.
    fn mix_colours(&self, image: &Image, mixing: &Mixing, dtype: DType) -> Result<Image>;
}

pub const MOST_ROWS: usize = 3;

pub struct Mixing {
    /// From one to [`MOST_ROWS`].
    pub weights: Vec<[f32; 3]>,
    pub offset: f32,
    /// With these, each colour is first replaced by its logarithm, and no result is below 0.
    pub densities: Option<Densities>,
}

/// The logarithm is that of `colour * scale`, brought between `darkest` and the largest float.
#[derive(Clone, Copy)]
pub struct Densities {
    pub scale: f32,
    /// A normal number.
    pub darkest: f32,
}
