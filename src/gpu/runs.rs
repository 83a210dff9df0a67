//! Launching the kernels of `kernels/runs.h` and `tiles.h`, in which a thread makes a run of results.

use super::Gpu;
use super::runtime::{Argument, GROUP_SIZE};
use super::slabs::Work;
use super::source::{Source, TILE_HEIGHT, TILE_MARGIN, TILE_WIDTH};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::footprint::Span;

/// Instructions for reading a neighbour and doing something simple with it.
pub const STEPS_PER_READ: u64 = 8;

pub fn shape_arguments(shape: Shape) -> [Argument; 3] {
    shape.lengths().map(Argument::int)
}

/// A kernel whose parameters are the input, the result, a shape to cover, some more, and
/// `first_group`.
pub struct RunKernel<'a> {
    pub source: Source,
    pub name: &'a str,
    /// About how many values it reads for each result.
    pub reads: u64,
}

impl Gpu {
    /// For kernels whose full run, which a CPU's vectors want, would spill a GPU thread's registers.
    pub(super) fn shortened_on_gpu(&self, full: usize) -> usize {
        if self.has_warps { full / 2 } else { full }
    }

    /// Whether the planes of an image are worth bringing into local memory.
    pub(super) fn fills_tiles(&self, shape: Shape) -> bool {
        self.has_warps && shape.width >= TILE_WIDTH / 2 && shape.height >= TILE_HEIGHT / 2
    }

    /// Whether tiles pay for a neighbourhood that reaches this far along z, y and x.
    pub(super) fn suits_tiles(&self, shape: Shape, [z, y, x]: [usize; 3]) -> bool {
        self.fills_tiles(shape) && z == 0 && y.max(x) <= TILE_MARGIN
    }

    pub(super) fn launch_runs(
        &self,
        RunKernel { source, name, reads }: &RunKernel,
        [input, result]: [Argument; 2],
        shape: Shape,
        further: &[Argument],
    ) -> Result<()> {
        let groups = match source.has_tiles {
            true => {
                shape.depth * shape.height.div_ceil(TILE_HEIGHT) * shape.width.div_ceil(TILE_WIDTH)
            }
            false => (shape.rows() * shape.width.div_ceil(source.run)).div_ceil(GROUP_SIZE),
        };
        let work =
            Work::of_groups(groups, reads.saturating_mul(STEPS_PER_READ * source.run as u64));
        let arguments = [&[input, result][..], &shape_arguments(shape), further].concat();
        self.launch_in_slabs((source, name), work, &arguments)
    }

    /// For a kernel that then takes the spans of a neighbourhood, their number, and one more argument.
    pub(super) fn filter_spans(
        &self,
        mut kernel: RunKernel,
        image: &Image,
        spans: &[Span],
        last: Argument,
        dtype: DType,
    ) -> Result<Image> {
        let (result, table) = (self.new_image(dtype, image.shape)?, self.table(spans)?);
        let (reach, mut further) = (Span::reach(spans), Vec::new());
        // A kernel with single results addresses the image by itself.
        if kernel.source.run > 1 && self.suits_tiles(image.shape, reach) {
            kernel.source = kernel.source.in_tiles(TILE_MARGIN);
            further.extend([reach[1], reach[2]].map(Argument::int));
        }
        further.extend([(&*table).into(), Argument::int(spans.len()), last]);
        self.launch_runs(&kernel, [image.into(), (&result).into()], image.shape, &further)?;
        Ok(result)
    }
}
