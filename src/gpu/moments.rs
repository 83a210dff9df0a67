//! Local means and variances. A small box takes one launch, a larger one a launch for each axis, and
//! one too large for local memory a launch for each level.

use super::Gpu;
use super::groups::Groups;
use super::runs::{RunKernel, shape_arguments};
use super::runtime::{Argument, GROUP_SIZE};
use super::source::{Source, TILE_MARGIN, kernel_file};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::footprint::Footprint;
use crate::primitive::moments::{Columns, Moments, Statistic, levels, passes};

/// Lines side by side in a strip: from one 32-byte sector to a warp's width.
const FEWEST_LANES: usize = 8;
const MOST_LANES: usize = 32;

/// The work along one axis.
struct Pass<'a> {
    groups: Groups,
    /// Of the image. `input` has the parts of its groups one after another, unless it holds pixels.
    shape: Shape,
    input: &'a Image,
    has_groups: bool,
    axis: usize,
    radius: usize,
    /// The type of the statistic, if this is the last pass.
    ends_in: Option<DType>,
}

impl Pass<'_> {
    /// The results that fit a thread's registers.
    fn run(&self) -> usize {
        if self.groups.parts() == 1 { 8 } else { 4 }
    }

    fn source(&self, method: &str, ends_in: Option<DType>) -> Source {
        let file = kernel_file!("groups.h", "moments.cl");
        (self.groups.source(file, self.run(), self.input.dtype, ends_in.unwrap_or(DType::F32)))
            .define("METHOD", method)
            .define("HAS_GROUPS", u8::from(self.has_groups))
            .define("IS_LAST", u8::from(ends_in.is_some()))
    }

    fn new_result(&self, gpu: &Gpu, shape: Shape, ends_in: Option<DType>) -> Result<Image> {
        let stacked = Shape { depth: shape.depth * self.groups.parts(), ..shape };
        ends_in
            .map_or_else(|| gpu.new_image(DType::F32, stacked), |dtype| gpu.new_image(dtype, shape))
    }
}

impl Moments for Gpu {
    fn moments(
        &self,
        image: &Image,
        footprint: &Footprint,
        statistic: Statistic,
        dtype: DType,
    ) -> Result<Image> {
        let groups = Groups::Moments { statistic, pixels: footprint.pixels() };
        if footprint.is_sphere {
            return self.over_sphere(image, &Columns::new(footprint), groups, dtype);
        }
        let [z, y, x] = footprint.radii;
        let mut passes = passes(footprint);
        let starts_in_tiles = self.fills_tiles(image.shape)
            && (y.max(x) > 0 || z == 0)
            && levels(y.max(x)).len() == 1;
        if starts_in_tiles {
            passes = [(1, y)].into_iter().chain((z > 0).then_some((0, z))).collect();
        }
        let mut current = image.clone();
        for (index, &(axis, radius)) in passes.iter().enumerate() {
            let pass = Pass {
                groups,
                shape: image.shape,
                input: &current,
                has_groups: index > 0,
                axis,
                radius,
                ends_in: (index + 1 == passes.len()).then_some(dtype),
            };
            current = match Strips::new(&pass).filter(|_| self.has_warps) {
                _ if starts_in_tiles && index == 0 => self.merge_small_box(&pass, [y, x])?,
                Some(strips) => self.merge_axis(&pass, strips)?,
                None => self.merge_level_by_level(&pass)?,
            };
        }
        Ok(current)
    }
}

/// How `merge_axis` lays out the lines.
struct Strips {
    length: usize,
    stride: usize,
    lanes: usize,
    count: usize,
    work_groups: usize,
}

impl Strips {
    /// None if the margins would take over half of local memory, or an index would not fit 31 bits.
    fn new(pass: &Pass) -> Option<Self> {
        let (lengths, capacity) = (pass.shape.lengths(), pass.run() * GROUP_SIZE);
        let (length, margins) = (lengths[pass.axis], 2 * pass.radius);
        let stride: usize = lengths[pass.axis + 1..].iter().product();
        let with_small_margins = 1 << (capacity / (8 * margins).max(1)).max(1).ilog2();
        let lanes = stride.next_power_of_two().min(usize::clamp(
            with_small_margins,
            FEWEST_LANES,
            MOST_LANES,
        ));
        let count = pass.shape.pixels() / length / stride * stride.div_ceil(lanes);
        let slots = count * (length + margins);
        (2 * margins * lanes <= capacity && slots.max(pass.shape.pixels()) < 1 << 31).then(|| {
            let work_groups = (slots - margins).div_ceil(capacity / lanes - margins);
            Self { length, stride, lanes, count, work_groups }
        })
    }
}

impl Gpu {
    /// Along x too, which the pass does not name.
    fn merge_small_box(&self, pass: &Pass, [y, x]: [usize; 2]) -> Result<Image> {
        let result = pass.new_result(self, pass.shape, pass.ends_in)?;
        let source = pass.source("SMALL_BOX", pass.ends_in).in_tiles(TILE_MARGIN);
        let kernel = RunKernel { source, name: "merge_small_box", reads: 4 * (y + x + 1) as u64 };
        let (down, across) = (self.table(&levels(y)[0].merges)?, self.table(&levels(x)[0].merges)?);
        let further =
            [[y, x].map(Argument::int), [(&*down).into(), (&*across).into()], pass.groups.ending()];
        let ends = [pass.input.into(), (&result).into()];
        self.launch_runs(&kernel, ends, pass.shape, further.as_flattened())?;
        Ok(result)
    }

    fn merge_axis(&self, pass: &Pass, strips: Strips) -> Result<Image> {
        let (result, levels) =
            (pass.new_result(self, pass.shape, pass.ends_in)?, levels(pass.radius));
        let merges: Vec<_> = levels.iter().flat_map(|level| &level.merges[1..]).copied().collect();
        let merges = self.table(&merges)?;
        let layout = [strips.length, strips.stride, strips.lanes.ilog2() as usize, strips.count];
        let arguments = [
            &[pass.input.into(), (&result).into(), Argument::int(pass.shape.pixels())][..],
            &layout.map(Argument::int),
            &[(&*merges).into(), Argument::int(pass.radius), Argument::int(levels.len())],
            &pass.groups.ending(),
        ];
        let source =
            pass.source("WHOLE_AXIS", pass.ends_in).define("ALONG_X", u8::from(strips.stride == 1));
        self.launch(&source, "merge_axis", strips.work_groups, &arguments.concat())?;
        Ok(result)
    }

    fn merge_level_by_level(&self, pass: &Pass) -> Result<Image> {
        let (mut earlier, mut earlier_shape) = (pass.input.clone(), pass.shape);
        for level in levels(pass.radius) {
            let (mut lengths, spare) = (pass.shape.lengths(), 2 * pass.radius + 1 - level.width);
            lengths[pass.axis] += spare;
            let (shape, ends_in) =
                (Shape::from_lengths(&lengths)?, pass.ends_in.filter(|_| spare == 0));
            let (result, merges) =
                (pass.new_result(self, shape, ends_in)?, self.table(&level.merges)?);
            let further = [
                &shape_arguments(pass.shape)[..],
                &[(&earlier).into()],
                &shape_arguments(earlier_shape),
                &[(&*merges).into()],
                &[level.merges.len(), pass.axis, pass.radius].map(Argument::int),
                &pass.groups.ending(),
            ];
            let reads = (level.merges.len() * pass.groups.parts()) as u64;
            let kernel =
                RunKernel { source: pass.source("ONE_LEVEL", ends_in), name: "merge_level", reads };
            let ends = [pass.input.into(), (&result).into()];
            self.launch_runs(&kernel, ends, shape, &further.concat())?;
            (earlier, earlier_shape) = (result, shape);
        }
        Ok(earlier)
    }
}
