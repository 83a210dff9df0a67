//! Sampling an image at other positions. Beyond its border the image is 0.

use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};

pub trait Resample {
    fn resample(&self, image: &Image, sampling: &Sampling, dtype: DType) -> Result<Image>;
}

/// Float32 holds the centre of every pixel up to here.
pub const LONGEST_AXIS: usize = 1 << 23;

/// Pixel n spans n to n + 1. With x, y and z the centre of a pixel of the result, each row `m` of
/// the matrix gives a position in the source: `fma(m[0], x, fma(m[1], y, fma(m[2], z, m[3])))`.
pub struct Sampling<'a> {
    pub shape: Shape,
    /// The rows for x, y and z.
    pub matrix: [[f32; 4]; 3],
    /// Float32 images of the result's shape, added to the positions along x, y and z. A sample that
    /// they take out of the image is 0, with no blend.
    pub shifts: [Option<&'a Image>; 3],
    /// Whether to blend along x, then y, then z, as `fma(t, b - a, a)`, or `a` alone if `t` is 0.
    /// Otherwise the pixel that holds the position is copied.
    pub is_linear: bool,
    /// Along x, y and z, for a sampling that [keeps its axes](Self::keeps_axes).
    pub crops: Option<[Crop; 3]>,
}

/// The source and the result as parts of larger images, to which the matrix applies. Beyond its
/// border, the larger source repeats its edge pixels.
#[derive(Clone, Copy)]
pub struct Crop {
    pub result_start: u32,
    pub source_start: u32,
    /// Of the larger source.
    pub length: u32,
}

impl Sampling<'_> {
    /// Whether it only scales, shifts and mirrors.
    pub fn keeps_axes(&self) -> bool {
        let stays =
            |axis: usize| (0..3).all(|other| other == axis || self.matrix[axis][other] == 0.0);
        self.shifts.iter().all(Option::is_none) && (0..3).all(stays)
    }
}
