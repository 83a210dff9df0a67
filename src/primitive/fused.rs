//! Jobs that can be composed from the other primitives, for a backend that gains much by doing one
//! whole. Each has the bits of its composition, which is used where this gives `None`.

use super::components::Connectivity;
use super::morphology::Extreme;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;

pub trait Fused {
    /// The index of the first NaN, or else of the first pixel that equals the extreme.
    fn first_extreme(&self, _: &Image, _: Extreme) -> Option<usize> {
        None
    }

    /// The sum of 8- or 16-bit pixels, and that of their squares.
    fn sum_and_squares(&self, _: &Image) -> Option<[i128; 2]> {
        None
    }

    /// The smallest x, y and z of the pixels that are not 0, then the largest. All 0 without any.
    fn bounding_box(&self, _: &Image) -> Option<[usize; 6]> {
        None
    }

    /// The pixel that has `rank` others before it, in an image without NaN.
    fn pixel_at_rank(&self, _: &Image, _rank: usize) -> Option<f64> {
        None
    }

    /// 0 where faces of background lead to an end of one of the last `axes` axes, and 1 elsewhere.
    fn fill_holes(&self, _: &Image, _axes: usize, _: DType) -> Result<Option<Image>> {
        Ok(None)
    }

    /// 1 on the connected parts of the codes above 0 that hold one of at least `least`.
    fn parts_that_reach(
        &self,
        _: &Image,
        _least: u8,
        _: Connectivity,
        _: DType,
    ) -> Result<Option<Image>> {
        Ok(None)
    }

    /// How many of the two levels Sobel's gradient exceeds, on its crests within the rim; else 0.
    fn crests(&self, _: &Image, _: Crests) -> Result<Option<Image>> {
        Ok(None)
    }

    fn equalise(&self, _: &Image, _: &Equalising, _: DType) -> Result<Option<Image>> {
        Ok(None)
    }
}

/// The settings of `gpuimg.canny`.
#[derive(Clone, Copy)]
pub struct Crests {
    /// A pixel's width over its height.
    pub aspect: f32,
    pub low: f32,
    pub high: f32,
}

/// The settings of `gpuimg.clahe`.
#[derive(Clone, Copy)]
pub struct Equalising {
    pub tile_size: usize,
    /// The largest share of a tile's pixels that a bin keeps.
    pub limit: f32,
    pub low: f32,
    pub span: f32,
}
