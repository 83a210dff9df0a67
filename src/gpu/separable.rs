//! Separable filters: x and y in one launch while their radii are small, else a launch per axis.

use super::Gpu;
use super::runs::RunKernel;
use super::runtime::Argument;
use super::slabs::Work;
use super::source::{Source, TILE_MARGIN, c_type, kernel_file};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::separable::Separable;
use crate::primitive::separable::Taps;

const AXIS_LINES: usize = 32;
const AXIS_SPAN: usize = 64;
/// The taps whose pixels local memory holds at first. With these, four groups fit the 96 KB of a V100.
const FIRST_TAPS: usize = 56;
const STEPS_PER_TAP: usize = 3;

enum Pass<'a> {
    Plane { x: &'a [f32], y: &'a [f32] },
    Axis { taps: &'a [f32], length: usize, stride: usize },
}

impl Separable for Gpu {
    fn separable(&self, image: &Image, [z, y, x]: &Taps, dtype: DType) -> Result<Image> {
        let shape = image.shape;
        let axis = |taps, length, stride| {
            Some(Pass::Axis { taps, length, stride }).filter(|_| taps.len() > 1)
        };
        let in_plane = match x.len().max(y.len()) - 1 {
            1..=TILE_MARGIN => [Some(Pass::Plane { x, y }), None],
            _ => [axis(x, shape.width, 1), axis(y, shape.height, shape.width)],
        };
        let in_depth = axis(z, shape.depth, shape.height * shape.width);
        let mut passes = in_plane.into_iter().chain([in_depth]).flatten().peekable();
        let mut current = image.clone();
        while let Some(pass) = passes.next() {
            let output =
                self.new_image(if passes.peek().is_some() { DType::F32 } else { dtype }, shape)?;
            run(self, &pass, &current, &output)?;
            current = output;
        }
        Ok(current)
    }
}

fn run(gpu: &Gpu, pass: &Pass, input: &Image, output: &Image) -> Result<()> {
    let (source, shape) = (source(input.dtype, output.dtype), input.shape);
    let radius = |taps: &[f32]| Argument::int(taps.len() - 1);
    match *pass {
        Pass::Plane { x, y } => {
            let (table_x, table_y) = (gpu.table(x)?, gpu.table(y)?);
            let further = [radius(y), radius(x), (&*table_y).into(), (&*table_x).into()];
            let source = source.define("IN_PLANE", 1);
            let kernel = RunKernel { source, name: "filter_plane", reads: TILE_MARGIN as u64 };
            gpu.launch_runs(&kernel, [input.into(), output.into()], shape, &further)
        }
        Pass::Axis { taps, length, stride } => {
            let (table, lines) = (gpu.table(taps)?, shape.pixels() / length);
            let arguments = [
                input.into(),
                output.into(),
                Argument::long(lines),
                Argument::int(length),
                Argument::long(stride),
                (&*table).into(),
                radius(taps),
            ];
            let groups = lines.div_ceil(AXIS_LINES) * length.div_ceil(AXIS_SPAN);
            let source = source
                .define("IN_PLANE", 0)
                .define("ALONG_X", u8::from(stride == 1))
                .define("HAS_LATER_TAPS", u8::from(taps.len() - 1 > FIRST_TAPS));
            let work = Work::of_groups(groups, (STEPS_PER_TAP * source.run * taps.len()) as u64);
            gpu.launch_in_slabs((&source, "filter_axis"), work, &arguments)
        }
    }
}

fn source(from: DType, to: DType) -> Source {
    kernel_file!("separable.cl")
        .define("Pixel", c_type(from))
        .writing(DType::F32, to)
        .in_tiles(TILE_MARGIN)
        .define("AXIS_LINES", AXIS_LINES)
        .define("AXIS_SPAN", AXIS_SPAN)
        .define("FIRST_TAPS", FIRST_TAPS)
}
