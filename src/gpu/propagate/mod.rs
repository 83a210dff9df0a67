//! What spreads, in rounds of many steps each. The files of `kernels/propagate/` describe the methods.

mod bitmaps;
mod relax;
mod tiles;

use super::Gpu;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::Backend;
use crate::primitive::components::Connectivity;
use crate::primitive::propagate::Propagate;

impl Propagate for Gpu {
    fn grow(&self, labels: &Image, mask: Option<&Image>, most_steps: u32) -> Result<Image> {
        bitmaps::grow(self, labels, mask, most_steps)
    }

    fn thin(&self, mask: &Image) -> Result<Image> {
        bitmaps::thin(self, mask)
    }

    fn reconstruct(
        &self,
        start: &Image,
        ceiling: &Image,
        connectivity: Connectivity,
    ) -> Result<Image> {
        relax::reconstruct(self, start, ceiling, connectivity)
    }

    fn watershed(
        &self,
        heights: &Image,
        seeds: &Image,
        mask: Option<&Image>,
        connectivity: Connectivity,
    ) -> Result<Image> {
        relax::watershed(self, heights, seeds, mask, connectivity)
    }
}

impl Gpu {
    fn duplicate(&self, image: &Image) -> Result<Image> {
        let copy = self.new_image(image.dtype, image.shape)?;
        self.copy(image, 0..image.shape.pixels(), &copy, 0)?;
        Ok(copy)
    }
}
