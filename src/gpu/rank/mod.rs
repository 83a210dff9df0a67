//! Median and mode filters: a sorting network for a few pixels, and sorted tiles for more.

mod network;
mod sorted_tiles;

use super::Gpu;
use super::runs::RunKernel;
use super::runtime::Argument;
use super::source::{Source, kernel_file};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::footprint::{Footprint, Span};
use crate::primitive::rank::{Pick, Rank, THREE_BY_THREE};

/// The arguments of [`Rank::rank`].
#[derive(Clone, Copy)]
struct Job<'a> {
    image: &'a Image,
    footprint: &'a Footprint,
    pick: Pick,
    dtype: DType,
}

impl Job<'_> {
    fn source(&self, file: Source) -> Source {
        let source = file.reading(self.image.dtype).writing(self.image.dtype, self.dtype);
        source.define("IS_MODE", u8::from(self.pick == Pick::Mode))
    }
}

impl Rank for Gpu {
    fn rank(
        &self,
        image: &Image,
        footprint: &Footprint,
        pick: Pick,
        dtype: DType,
    ) -> Result<Image> {
        let job = Job { image, footprint, pick, dtype };
        if pick == Pick::Median && *footprint == THREE_BY_THREE {
            self.pick_from_spans(job)
        } else if let Some(block) = network::block_for(job) {
            self.pick_by_network(job, block)
        } else if let Some(tiling) = sorted_tiles::Tiling::cheapest(job) {
            self.pick_from_sorted_tiles(job, &tiling)
        } else {
            self.pick_from_spans(job)
        }
    }
}

impl Gpu {
    /// For the smallest median, and for a footprint too large to sort.
    fn pick_from_spans(&self, job: Job) -> Result<Image> {
        let pixels = job.footprint.pixels();
        let bits = 8 * job.image.dtype.size() as u64;
        let (name, run, reads) = match job.pick {
            Pick::Median if *job.footprint == THREE_BY_THREE => {
                ("median_of_nine", self.shortened_on_gpu(4), pixels)
            }
            Pick::Median => ("median_by_bits", self.shortened_on_gpu(16), pixels * bits),
            Pick::Mode => ("mode_by_values", 1, pixels * pixels.min(1 << bits)),
        };
        let source = job.source(kernel_file!("rank.cl")).in_runs(run);
        let source = source.define("METHOD", name.to_uppercase());
        let spans: Vec<_> = job.footprint.runs().map(Span::from).collect();
        let half = Argument::int(pixels as usize / 2);
        self.filter_spans(RunKernel { source, name, reads }, job.image, &spans, half, job.dtype)
    }
}
