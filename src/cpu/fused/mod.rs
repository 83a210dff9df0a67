//! Whole jobs. On a CPU, the images between their steps would cost more than the work.

mod crests;
mod equalising;
mod holes;
mod places;

use super::Cpu;
use super::memory::pixels;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::components::Connectivity;
use crate::primitive::fused::{Crests, Equalising, Fused};
use crate::primitive::morphology::Extreme;
use crate::primitive::reduce::{from_order_key, order_key};

/// For each byte of a pixel. From there on, histograms are faster.
const MOST_PIXELS_SELECTED: usize = 1 << 15;

impl Fused for Cpu {
    fn first_extreme(&self, image: &Image, extreme: Extreme) -> Option<usize> {
        Some(with_key!(image.dtype, K => places::first_extreme::<K>(image, extreme)))
    }

    fn sum_and_squares(&self, image: &Image) -> Option<[i128; 2]> {
        super::sum::sum_and_squares(image)
    }

    fn bounding_box(&self, image: &Image) -> Option<[usize; 6]> {
        Some(with_pixel!(image.dtype, T => places::bounding_box::<T>(image)))
    }

    fn pixel_at_rank(&self, image: &Image, rank: usize) -> Option<f64> {
        if !(rank + 1..=MOST_PIXELS_SELECTED * image.dtype.size()).contains(&image.shape.pixels()) {
            return None;
        }
        let mut keys: Vec<_> = with_pixel!(image.dtype, T => {
            pixels::<T>(image).iter().map(|&pixel| order_key(pixel, image.dtype)).collect()
        });
        Some(from_order_key(*keys.select_nth_unstable(rank).1, image.dtype))
    }

    fn fill_holes(&self, mask: &Image, axes: usize, dtype: DType) -> Result<Option<Image>> {
        (1..=3).contains(&axes).then(|| holes::fill(mask, axes, dtype)).transpose()
    }

    fn parts_that_reach(
        &self,
        codes: &Image,
        least: u8,
        connectivity: Connectivity,
        dtype: DType,
    ) -> Result<Option<Image>> {
        let job = || super::components::parts_that_reach(codes, least, connectivity, dtype);
        (codes.dtype == DType::U8 && least > 0).then(job).transpose()
    }

    fn crests(&self, smooth: &Image, settings: Crests) -> Result<Option<Image>> {
        let [depth, height, width] = smooth.shape.lengths();
        let fits = smooth.dtype == DType::F32 && depth == 1 && height.min(width) >= 3;
        fits.then(|| crests::find(smooth, settings)).transpose()
    }

    fn equalise(
        &self,
        image: &Image,
        settings: &Equalising,
        dtype: DType,
    ) -> Result<Option<Image>> {
        let tile: usize = image.shape.lengths().map(|n| n.min(settings.tile_size)).iter().product();
        let tiles_across = image.shape.width.div_ceil(settings.tile_size);
        let fits = tile <= equalising::LARGEST_TILE && tiles_across <= equalising::MOST_ACROSS;
        fits.then(|| equalising::equalise(image, settings, dtype)).transpose()
    }
}
