//! Runs of labels that stay on the device, with a thread for each run.

mod adding;
mod finding;
mod ranks;

use bytemuck::{Zeroable, cast_slice};

use super::Gpu;
use super::buffer::Buffer;
use super::runtime::{Argument, GROUP_SIZE};
use super::source::{Source, kernel_file};
use crate::cpu::memory::filled;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::Backend;
use crate::primitive::regions::{Found, LabelRun, Regions, RunSums, Totals, Wanted};
use finding::IdTable;

/// In row-major order, each with its object's place as its label.
struct Runs {
    list: Buffer,
    count: usize,
}

struct Stored {
    runs: Runs,
    ids: IdTable,
}

impl Regions for Gpu {
    fn find_objects(&self, labels: &Image, with_background: bool) -> Result<Found> {
        finding::find(self, labels, with_background)
    }

    fn add_up(&self, objects: &Found, wanted: &Wanted) -> Result<Totals> {
        adding::add_up(self, objects, wanted)
    }

    fn keys_at_ranks(
        &self,
        objects: &Found,
        image: &Image,
        areas: &[u32],
        ranks: &[u32],
    ) -> Result<Vec<[u32; 2]>> {
        ranks::select(self, &objects.storage::<Stored>().runs, image, areas, ranks)
    }

    fn paint_objects(&self, objects: &Found, values: &[u32]) -> Result<Image> {
        let values = self.memory.holding(cast_slice(values))?;
        objects.storage::<Stored>().runs.paint(self, objects.labels.shape, Some(&values))
    }

    fn fetch_runs(&self, objects: &Found) -> Result<Vec<LabelRun>> {
        let Runs { list, count } = &objects.storage::<Stored>().runs;
        let mut runs = filled(LabelRun::zeroed(), *count);
        list.read(&mut runs)?;
        Ok(runs)
    }

    fn measure_runs(&self, image: &Image, runs: &[LabelRun]) -> Result<Vec<RunSums>> {
        let (runs, shape) = (Runs::upload(self, runs)?, image.shape);
        let source = kernel_file!("regions/runs.h", "regions/intensities.cl").reading(image.dtype);
        self.fetched(runs.count, |sums| {
            let further = [image.into(), Argument::long(shape.pixels()), sums.into()];
            runs.launch(self, &source, "measure_runs", shape, &further)
        })
    }

    fn paint_runs(&self, shape: Shape, runs: &[LabelRun]) -> Result<Image> {
        Runs::upload(self, runs)?.paint(self, shape, None)
    }
}

impl Runs {
    fn upload(gpu: &Gpu, runs: &[LabelRun]) -> Result<Self> {
        Ok(Self { list: gpu.memory.holding(cast_slice(runs))?, count: runs.len() })
    }

    fn paint(&self, gpu: &Gpu, shape: Shape, values: Option<&Buffer>) -> Result<Image> {
        let image = gpu.zeros(DType::U32, shape)?;
        let further = [
            values.unwrap_or(&self.list).into(),
            Argument::flag(values.is_some()),
            (&image).into(),
        ];
        self.launch(gpu, &finding::source(), "paint_runs", shape, &further)?;
        Ok(image)
    }

    /// A kernel with a thread for each run.
    fn launch(
        &self,
        gpu: &Gpu,
        source: &Source,
        kernel: &str,
        shape: Shape,
        further: &[Argument],
    ) -> Result<()> {
        let first = [(&self.list).into(), Argument::long(self.count), Argument::int(shape.width)];
        let groups = self.count.div_ceil(GROUP_SIZE).max(1);
        gpu.launch(source, kernel, groups, &[&first[..], further].concat())
    }
}
