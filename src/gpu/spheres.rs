//! Extremes and moments over a sphere, at a cost that follows its rows rather than its pixels.

use super::Gpu;
use super::groups::Groups;
use super::runs::{RunKernel, STEPS_PER_READ, shape_arguments};
use super::runtime::{Argument, GROUP_SIZE};
use super::slabs::Work;
use super::source::kernel_file;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::moments::Columns;

/// The results that fit a thread's registers, each with a total and a slice.
fn run_of(groups: Groups) -> usize {
    if groups.parts() == 1 { 8 } else { 3 }
}

/// How the threads of a group share out the rows of an image.
struct Teams {
    /// The results of a team.
    span: usize,
    threads: usize,
}

impl Teams {
    /// Those that need the fewest threads for a row, unless the reach leaves no room for results.
    fn new(width: usize, reach: usize, run: usize) -> Option<Self> {
        let capacity = run * GROUP_SIZE;
        let with_spans = |spans: usize| {
            let span = width.div_ceil(spans);
            Self { span, threads: width.min(span + 2 * reach).div_ceil(run) }
        };
        let room = match width <= capacity {
            true => width,
            false => capacity.checked_sub(2 * reach).filter(|&room| room >= 64)?,
        };
        let fewest = width.div_ceil(room);
        let cost = |teams: &Self| width.div_ceil(teams.span) * GROUP_SIZE / teams.in_group();
        [fewest, 2 * fewest - 1, 2 * fewest].map(with_spans).into_iter().min_by_key(cost)
    }

    fn in_group(&self) -> usize {
        GROUP_SIZE / self.threads
    }
}

impl Gpu {
    /// Whether sharing slices between neighbours saves more than its barriers cost.
    pub(super) fn gains_from_slices(&self, columns: &Columns) -> bool {
        let least_saving = if self.has_warps { 2 } else { 5 };
        pixel_count(columns) >= least_saving * shared_reads(columns)
    }

    pub(super) fn over_sphere(
        &self,
        image: &Image,
        columns: &Columns,
        groups: Groups,
        dtype: DType,
    ) -> Result<Image> {
        let (shape, result) = (image.shape, self.new_image(dtype, image.shape)?);
        let run = run_of(groups);
        let teams = Teams::new(shape.width, columns.slices.len() / 2, run)
            .filter(|_| self.gains_from_slices(columns));
        let source = groups
            .source(kernel_file!("groups.h", "spheres.cl"), run, image.dtype, dtype)
            .define("SHARES_SLICES", u8::from(teams.is_some()));
        let (rows, slices) = (self.table(&columns.rows)?, self.table(&columns.slices)?);
        let ends = [image.into(), (&result).into()];
        let mut further =
            vec![(&*rows).into(), (&*slices).into(), Argument::int(columns.slices.len())];
        further.extend(groups.ending());
        let parts = groups.parts() as u64;
        let Some(teams) = teams else {
            let reads = parts * pixel_count(columns);
            let kernel = RunKernel { source, name: "merge_own_slices", reads };
            return self.launch_runs(&kernel, ends, shape, &further).map(|()| result);
        };
        further.extend([teams.span, teams.threads].map(Argument::int));
        let work = Work::of_groups(
            (shape.rows() * shape.width.div_ceil(teams.span)).div_ceil(teams.in_group()),
            parts * shared_reads(columns) * STEPS_PER_READ * run as u64,
        );
        let arguments = [&ends[..], &shape_arguments(shape), &further].concat();
        self.launch_in_slabs((&source, "merge_shared_slices"), work, &arguments)?;
        Ok(result)
    }
}

fn pixel_count(columns: &Columns) -> u64 {
    columns.slices.iter().map(|slice| slice.place[1] as u64).sum()
}

fn shared_reads(columns: &Columns) -> u64 {
    (columns.rows.len() + columns.slices.len()) as u64
}
