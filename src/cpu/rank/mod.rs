//! Median and mode filters: in SIMD lanes while that is cheaper, else from histograms that slide.

mod columns;
mod lanes;
mod network;
mod sliding;

use super::Cpu;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::footprint::Footprint;
use crate::primitive::rank::{Pick, Rank};

impl Rank for Cpu {
    fn rank(
        &self,
        image: &Image,
        footprint: &Footprint,
        pick: Pick,
        dtype: DType,
    ) -> Result<Image> {
        let runs: Vec<_> = footprint.runs().collect();
        let (pixels, size) = (footprint.pixels() as usize, image.dtype.size());
        // Estimates in cycles for each pixel. Counts must also fit the lanes.
        let by_bits = pixels * size * [8, 13, 0, 22][size - 1] / 48;
        let in_lanes = if pixels <= network::MOST_KEYS { 0 } else { by_bits };
        let sliding = 8 * runs.len() + if size == 4 { 300 } else { 60 };
        let plan = (pick == Pick::Median && !footprint.is_sphere)
            .then(|| columns::Plan::new(image, footprint.radii))
            .flatten();
        let planes = 2 * footprint.radii[0] + 1;
        let by_columns =
            plan.as_ref().map_or(usize::MAX, |_| [15, 35, 0, 55][size - 1] + 5 * planes);
        let fits_lanes = pick == Pick::Median && pixels < 1 << (8 * size);
        with_key!(image.dtype, K => match plan {
            _ if fits_lanes && in_lanes < sliding.min(by_columns) => {
                lanes::median::<K>(image, footprint, &runs, dtype)
            }
            Some(plan) => plan.median::<K>(image, dtype),
            None => sliding::filter::<K>(image, footprint, &runs, pick, dtype),
        })
    }
}
