//! Finding the runs and numbering their ids, with one wait for how many there are of both.

use bytemuck::{Pod, Zeroable};

use super::{Runs, Stored};
use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::gpu::buffer::Buffer;
use crate::gpu::runtime::{Argument, GROUP_SIZE};
use crate::gpu::source::{Source, kernel_file};
use crate::image::Image;
use crate::primitive::regions::{Found, LONGEST_RUN, LabelRun};

const PIECES_PER_GROUP: usize = 16;
const _: () = assert!(
    LONGEST_RUN * PIECES_PER_GROUP.pow(2) == GROUP_SIZE.pow(2),
    "a piece has as many threads as each of them has pixels"
);
/// The first table of ids suits objects of about this size. Smaller ones take a second try.
const PIXELS_PER_SLOT: usize = 64;
const FEWEST_SLOTS: usize = 1 << 10;
const MOST_SLOTS: usize = 1 << 31;
/// After so many the first table counts as too small.
const FIRST_PROBES: usize = 16;

pub fn source() -> Source {
    let source = kernel_file!("regions/runs.h", "regions/finding.cl").reading(DType::U32);
    source.define("LONGEST_RUN", LONGEST_RUN).define("PIECES_PER_GROUP", PIECES_PER_GROUP)
}

/// A hash table, with the place of each slot's object.
pub struct IdTable {
    ids: Buffer,
    places: Buffer,
    slots: usize,
}

impl IdTable {
    /// Writes each object's id, from the word `target` on.
    pub fn list(&self, gpu: &Gpu, tables: &Buffer, target: usize) -> Result<()> {
        let arguments = [
            (&self.ids).into(),
            (&self.places).into(),
            Argument::int(self.slots - 1),
            tables.into(),
            Argument::long(target),
        ];
        gpu.launch(&source(), "list_ids", self.slots / GROUP_SIZE, &arguments)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Counts {
    /// Whether an id found no room. It comes first, where the kernel sets it.
    is_crowded: u64,
    runs: u64,
    objects: u64,
}

struct Search<'a> {
    gpu: &'a Gpu,
    labels: &'a Image,
    with_background: bool,
    groups: usize,
    run_places: Buffer,
}

pub fn find(gpu: &Gpu, labels: &Image, with_background: bool) -> Result<Found> {
    let shape = labels.shape;
    let groups = (shape.rows() * shape.width.div_ceil(LONGEST_RUN)).div_ceil(PIECES_PER_GROUP);
    let run_places = gpu.memory.allocate(groups * size_of::<u32>())?;
    let search = Search { gpu, labels, with_background, groups, run_places };

    let (mut ids, mut counts) = search.count(shape.pixels() / PIXELS_PER_SLOT, FIRST_PROBES)?;
    let count = counts.runs as usize;
    let too_many = || Error::Argument(format!("the labels form {count} runs, too many for a GPU"));
    u32::try_from(count).map_err(|_| too_many())?;
    if counts.is_crowded != 0 {
        drop(ids);
        (ids, counts) = search.count(2 * count, GROUP_SIZE)?;
    }
    if counts.is_crowded != 0 || counts.runs as usize != count {
        return Err(too_many());
    }

    let list = gpu.memory.allocate(count * size_of::<LabelRun>())?;
    if count > 0 {
        search.launch(&ids, 0, &list, true)?;
    }
    Ok(Found::new(labels, counts.objects as usize, Stored { runs: Runs { list, count }, ids }))
}

impl Search<'_> {
    fn count(&self, slots: usize, probes: usize) -> Result<(IdTable, Counts)> {
        let slots = slots.next_power_of_two().clamp(FEWEST_SLOTS, MOST_SLOTS);
        let words = || self.gpu.memory.zeroed(slots * size_of::<u32>());
        let table = IdTable { ids: words()?, places: words()?, slots };
        let summary = self.gpu.memory.zeroed(size_of::<Counts>())?;
        self.launch(&table, probes, &summary, false)?;
        for (places, length, field) in [
            (&self.run_places, self.groups, std::mem::offset_of!(Counts, runs)),
            (&table.places, slots, std::mem::offset_of!(Counts, objects)),
        ] {
            let total = self.gpu.sum_earlier_counts(places, length)?;
            summary.overwrite(field, &total, 0..size_of::<u64>())?;
        }
        let mut counts = [Counts::zeroed()];
        summary.read(&mut counts)?;
        Ok((table, counts[0]))
    }

    /// `result` takes the runs if it `writes`, and else the [`Counts`].
    fn launch(&self, table: &IdTable, probes: usize, result: &Buffer, writes: bool) -> Result<()> {
        let arguments = [
            self.labels.into(),
            Argument::long(self.labels.shape.rows()),
            Argument::int(self.labels.shape.width),
            Argument::flag(self.with_background),
            (&self.run_places).into(),
            (&table.ids).into(),
            (&table.places).into(),
            Argument::int(table.slots - 1),
            Argument::int(probes),
            result.into(),
            result.into(),
            Argument::flag(writes),
        ];
        self.gpu.launch(&source(), "find_runs", self.groups, &arguments)
    }
}
