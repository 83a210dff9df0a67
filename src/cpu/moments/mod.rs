//! Local means and variances. `P` is the number of floats in a group of pixels: 1 or 3.

mod boxes;
mod merge;
mod planes;
mod spheres;

use super::Cpu;
use super::output::Output;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::footprint::Footprint;
use crate::primitive::moments::{Moments, Statistic};
use merge::Ending;

impl Moments for Cpu {
    fn moments(
        &self,
        image: &Image,
        footprint: &Footprint,
        statistic: Statistic,
        dtype: DType,
    ) -> Result<Image> {
        let filter = match (footprint.is_sphere, statistic) {
            (true, Statistic::Mean) => spheres::filter::<1>,
            (true, _) => spheres::filter::<3>,
            (false, Statistic::Mean) => boxes::filter::<1>,
            (false, _) => boxes::filter::<3>,
        };
        filter(image, footprint, Ending { statistic, pixels: footprint.pixels() as f32 }, dtype)
    }
}

/// For the final result, or else for each part of the groups.
fn outputs<const P: usize>(shape: Shape, ending: Option<(Ending, DType)>) -> Result<Vec<Output>> {
    let dtypes = ending.map_or(vec![DType::F32; P], |(_, dtype)| vec![dtype]);
    dtypes.into_iter().map(|dtype| Output::new(dtype, shape)).collect()
}
