//! Means of alike neighbours.

use super::Gpu;
use super::runs::{RunKernel, STEPS_PER_READ, shape_arguments};
use super::runtime::{Argument, GROUP_SIZE};
use super::slabs::Work;
use super::source::kernel_file;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::footprint::Span;
use crate::primitive::likeness::{LOWEST_EXPONENT, Likeness, Means, ROUNDER, TERMS};

const RUN: usize = 8;
/// Of a square in local memory, and what lies around it there.
const SIDE: usize = 32;
const MOST_MARGIN: usize = 16;
/// Such a kernel is made for the radii of its patches.
const MOST_UNROLLED: usize = 4;
/// A weight takes about as many steps as so many reads.
const READS_PER_WEIGHT: u64 = 3;

impl Likeness for Gpu {
    fn mean_of_alike(&self, image: &Image, means: &Means, dtype: DType) -> Result<Image> {
        let Means { search, patch, scale } = means;
        let mut source = kernel_file!("likeness.cl")
            .reading(image.dtype)
            .writing(DType::F32, dtype)
            .define("LOWEST_EXPONENT", format!("{LOWEST_EXPONENT:e}f"))
            .define("ROUNDER", format!("{ROUNDER:e}f"))
            .define("HAS_PATCHES", u8::from(*patch != [0; 3]))
            .define("IS_STACK", u8::from(patch[0] > 0));
        for (term, power) in TERMS.iter().zip(1..) {
            source = source.define(&format!("TERM_{power}"), format!("{term:e}f"));
        }
        let settings = self.table(&[&[*scale], &search.values[..]].concat())?;
        let neighbours = search.values.len() as u64;
        if *patch == [0; 3] {
            let (source, reads) = (source.in_runs(RUN), neighbours * READS_PER_WEIGHT);
            let kernel = RunKernel { source, name: "by_pixels", reads };
            return self.filter_spans(kernel, image, &search.spans, (&*settings).into(), dtype);
        }
        let (result, spans) = (self.new_image(dtype, image.shape)?, self.table(&search.spans)?);
        let ([depth, height, width], reach) = (image.shape.lengths(), Span::reach(&search.spans));
        let is_near =
            |axis: usize| reach[axis] + patch[axis] <= MOST_MARGIN && patch[axis] <= MOST_UNROLLED;
        let in_squares =
            self.fills_tiles(image.shape) && reach[0] + patch[0] == 0 && is_near(1) && is_near(2);
        source = source.define("IN_SQUARES", u8::from(in_squares));
        let (kernel, run, groups) = if in_squares {
            source = (source.define("SIDE", SIDE).define("MOST_MARGIN", MOST_MARGIN))
                .define("PATCH_Y", patch[1])
                .define("PATCH_X", patch[2]);
            let squares = depth * height.div_ceil(SIDE) * width.div_ceil(SIDE);
            ("by_squares", SIDE * SIDE / GROUP_SIZE, squares)
        } else {
            // The loop over planes needs registers too.
            let run = self.shortened_on_gpu(if patch[0] > 0 { RUN / 2 } else { RUN });
            ("by_patches", run, (depth * height.div_ceil(run) * width).div_ceil(GROUP_SIZE))
        };
        let reads = (2 * patch[0] + 1) * (run + 2 * patch[1]) * (2 * patch[2] + 1) * 2;
        let steps = neighbours * (reads as u64 + run as u64 * READS_PER_WEIGHT) * STEPS_PER_READ;
        let arguments = [
            &[image.into(), (&result).into()][..],
            &shape_arguments(image.shape),
            &patch.map(Argument::int),
            &[(&*spans).into(), Argument::int(search.spans.len()), (&*settings).into()],
        ];
        let kernel = (&source.in_runs(run), kernel);
        self.launch_in_slabs(kernel, Work::of_groups(groups, steps), &arguments.concat())?;
        Ok(result)
    }
}
