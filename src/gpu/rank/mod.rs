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
use sorted_tiles::Tiling;

/// The arguments of [`Rank::rank`].
#[derive(Clone, Copy)]
struct Job<'a> {
    image: &'a Image,
    footprint: &'a Footprint,
    pick: Pick,
    dtype: DType,
}

impl Job<'_> {
    fn is_median_of_nine(&self) -> bool {
        self.pick == Pick::Median && *self.footprint == THREE_BY_THREE
    }

    /// For each result, if the footprint is read once for each bit, or for each value.
    fn direct_reads(&self) -> u64 {
        let (pixels, bits) = (self.footprint.pixels(), 8 * self.image.dtype.size() as u64);
        match self.pick {
            _ if self.is_median_of_nine() => pixels,
            Pick::Median => pixels * bits,
            Pick::Mode => pixels * pixels.min(self.image.shape.pixels() as u64).min(1 << bits),
        }
    }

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
        if job.is_median_of_nine() {
            return self.pick_from_spans(job);
        }
        if let Some(block) = network::block_for(job) {
            return self.pick_by_network(job, block);
        }
        let direct_steps = job.direct_reads().saturating_mul(4 * image.shape.pixels() as u64);
        match Tiling::cheapest(job).filter(|tiling| tiling.all_steps() < direct_steps) {
            Some(tiling) => self.pick_from_sorted_tiles(job, &tiling),
            None => self.pick_from_spans(job),
        }
    }
}

impl Gpu {
    /// For the smallest median, and where the footprint is too large, or the image too small, to sort.
    fn pick_from_spans(&self, job: Job) -> Result<Image> {
        let (name, run) = match job.pick {
            _ if job.is_median_of_nine() => ("median_of_nine", self.shortened_on_gpu(4)),
            Pick::Median => ("median_by_bits", self.shortened_on_gpu(16)),
            Pick::Mode => ("mode_by_values", 1),
        };
        let source = job.source(kernel_file!("rank.cl")).in_runs(run);
        let source = source.define("METHOD", name.to_uppercase());
        let spans: Vec<_> = job.footprint.runs().map(Span::from).collect();
        let (half, reads) =
            (Argument::int(job.footprint.pixels() as usize / 2), job.direct_reads());
        self.filter_spans(RunKernel { source, name, reads }, job.image, &spans, half, job.dtype)
    }
}
