//! Which bin a pixel falls in. `kernels/histogram.cl` does the same arithmetic.

use crate::dtype::{DType, Pixel};
use crate::error::Result;
use crate::image::{Extremes, Image};

pub trait Histogram {
    /// Counts over `limits`, or else over the range of the finite pixels. NaN is not counted.
    fn histogram(&self, image: &Image, bins: usize, limits: Option<Extremes>) -> Result<Vec<u64>>;

    /// The level of [`super::otsu::level`] as one pixel of the image's type, left on the device.
    fn otsu_level(&self, image: &Image) -> Result<Image>;

    /// How often each index below `length` occurs in a uint32 image, as uint32.
    fn tally(&self, indices: &Image, length: usize) -> Result<Image>;
}

/// Bins are counted in float32, which is exact up to here.
pub const MOST_BINS: usize = 1 << 22;

/// Wider ranges are scaled down, so that neither they nor 255 times them overflow.
const WIDEST_SPAN: f32 = 1e36;

/// bin = floor((pixel − min) / (max − min) × (bins − 1) + 0.5), in float32.
#[derive(Clone, Copy, Debug)]
pub struct Binning {
    /// Taken from 32-bit integers before they become floats, so that close large values stay apart.
    pub origin: i64,
    pub scale: f32,
    pub offset: f32,
    pub span: f32,
    pub last_bin: f32,
}

impl Binning {
    pub fn new(dtype: DType, Extremes { min, max }: Extremes, bins: usize) -> Self {
        let last_bin = (bins - 1) as f32;
        if dtype.is_wide_integer() && min.abs().max(max.abs()) < 1e18 {
            let origin = min as i64;
            let (offset, span) = ((min - origin as f64) as f32, (max - min) as f32);
            return Self { origin, scale: 1.0, offset, span, last_bin };
        }
        let (min, max) = (min as f32, max as f32);
        let scale = if max - min > WIDEST_SPAN { 1.0 / 1024.0 } else { 1.0 };
        Self { origin: 0, scale, offset: min * scale, span: max * scale - min * scale, last_bin }
    }

    /// Pixels out of range go to the end bins. NaN, and a constant image's 0 / 0, go to bin 0.
    #[inline(always)]
    pub fn bin<T: Pixel>(&self, pixel: T) -> u32 {
        let is_wide_integer = !T::IS_FLOAT && size_of::<T>() == 4;
        let value =
            if is_wide_integer { (pixel.to_i64() - self.origin) as f32 } else { pixel.to_f32() };
        let position = (value * self.scale - self.offset) / self.span * self.last_bin + 0.5;
        let position = if position > 0.0 { position } else { 0.0 };
        let position = if position < self.last_bin { position } else { self.last_bin };
        // SAFETY: the two lines above leave a number between 0 and `MOST_BINS`.
        unsafe { position.to_int_unchecked::<i32>() as u32 }
    }
}
