//! Tables with a row for each object. All that are wanted lie in one buffer, so one wait brings them.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable, cast_slice};

use super::{Runs, Stored, finding};
use crate::cpu::memory::{HostMemory, collected};
use crate::dtype::DType;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::buffer::Buffer;
use crate::gpu::runtime::{Argument, GROUP_SIZE};
use crate::gpu::source::{Source, kernel_file};
use crate::image::Shape;
use crate::primitive::regions::{
    DistanceTotals, Found, IntensityTotals, MOMENT_FRACTION_BITS, Moments, Powers, SLANTED_HALVES,
    STRAIGHT_HALVES, SUM_FRACTION_BITS, Totals, Wanted,
};

/// Where runs are short, a group takes several rounds of them, until it has about this many pixels.
const PIXELS_PER_GROUP: usize = 4096;
/// It has few cores to keep busy, and atomics are what it is slowest at.
const ROUNDS_ON_A_CPU: usize = 4;
/// For a group's rows. More would leave room for under four groups on a multiprocessor.
const LOCAL_WORDS: usize = 6 << 10;
/// Primes above the size of a group. The last is for rows that are too wide for the others.
const SLOT_COUNTS: [usize; 3] = [521, 383, 277];

/// A kernel, the name that selects it in its file, and the layout of its rows.
struct Job {
    kernel: &'static str,
    name: &'static str,
    file: fn() -> Source,
    sums: usize,
    sum_words: usize,
    maxima: usize,
}

const fn shape_job(kernel: &'static str, name: &'static str) -> Job {
    let file = || {
        let source = kernel_file!("regions/runs.h", "regions/adding.h", "regions/shapes.cl");
        source.define("STRAIGHT_HALVES", STRAIGHT_HALVES).define("SLANTED_HALVES", SLANTED_HALVES)
    };
    Job { kernel, name, file, sums: 0, sum_words: 0, maxima: 0 }
}

const fn intensity_job(kernel: &'static str, name: &'static str) -> Job {
    let file = || {
        kernel_file!("regions/runs.h", "regions/adding.h", "regions/intensities.cl")
            .define("SUM_FRACTION_BITS", SUM_FRACTION_BITS)
            .define("MOMENT_FRACTION_BITS", MOMENT_FRACTION_BITS)
    };
    Job { file, ..shape_job(kernel, name) }
}

const EXTENTS: Job =
    Job { sums: 4, sum_words: 2, maxima: 6, ..shape_job("add_extents", "EXTENTS") };
const OUTER_RUNS: Job = Job { maxima: 2, ..shape_job("find_outer_runs", "OUTER_RUNS") };
const PRODUCTS: Job = Job { sums: 6, sum_words: 4, ..shape_job("add_products", "PRODUCTS") };
const RIMS: Job = Job { sums: 2, sum_words: 2, ..shape_job("add_rims", "RIMS") };
const SELF_OVERLAPS: Job =
    Job { sums: 13, sum_words: 2, ..shape_job("add_self_overlaps", "SELF_OVERLAPS") };
const FARTHEST: Job = Job { maxima: 1, ..shape_job("find_farthest", "FARTHEST") };
const DISTANCES: Job = Job { sums: 1, sum_words: 4, ..shape_job("add_distances", "DISTANCES") };
const RANGES: Job = Job { maxima: 2, ..intensity_job("add_ranges", "RANGES") };
const POWERS: Job = Job { sums: 2, sum_words: 4, ..intensity_job("add_powers", "POWERS") };
const POWERS_AND_MOMENTS: Job = Job { name: "POWERS_AND_MOMENTS", sums: 5, ..POWERS };

/// In one row, so that the pixels are read once for both.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PowersAndMoments {
    powers: Powers,
    moments: Moments,
}

impl Job {
    fn words(&self) -> usize {
        self.sums * self.sum_words + self.maxima
    }

    fn source(&self, dtype: DType) -> Source {
        // A slot also has an owner, and a count of runs.
        let fits = |slots: &usize| slots * (self.words() + 2) <= LOCAL_WORDS;
        let slots = SLOT_COUNTS.into_iter().find(fits).unwrap_or(SLOT_COUNTS[2]);
        let source = (self.file)().reading(dtype).define(self.name, 1).define("SLOTS", slots);
        let source = source.define("SUMS", self.sums).define("SUM_WORDS", self.sum_words);
        source.define("MAXIMA", self.maxima)
    }
}

/// Where a table of rows `T` lies in the buffer.
#[derive(Clone, Copy)]
struct Table<T> {
    /// In words.
    start: usize,
    rows: usize,
    row: PhantomData<T>,
}

impl<T: Pod> Table<T> {
    fn read(self, words: &[u32]) -> Vec<T> {
        let bytes = &cast_slice::<_, u8>(&words[self.start..])[..self.rows * size_of::<T>()];
        collected(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned))
    }
}

struct Plan {
    objects: usize,
    words: usize,
}

impl Plan {
    /// It has no rows unless it is wanted.
    fn table<T>(&mut self, is_wanted: bool) -> Table<T> {
        let (start, rows) = (self.words, if is_wanted { self.objects } else { 0 });
        self.words += (rows * size_of::<T>()).next_multiple_of(size_of::<u64>()) / size_of::<u32>();
        Table { start, rows, row: PhantomData }
    }
}

/// What a kernel reads beside the runs: pixels, and where an earlier table of scales starts.
#[derive(Clone, Copy)]
struct Input {
    source: Argument,
    dtype: DType,
    scales: usize,
}

struct Adder<'a> {
    gpu: &'a Gpu,
    runs: &'a Runs,
    shape: Shape,
    tables: &'a Buffer,
}

impl Adder<'_> {
    fn fill<T>(&self, table: Table<T>, job: &Job, input: Input) -> Result<()> {
        assert_eq!(size_of::<T>(), job.words() * size_of::<u32>());
        let (Self { runs, shape, .. }, count) = (self, self.runs.count);
        if table.rows == 0 || count == 0 {
            return Ok(());
        }
        let rounds = (count * PIXELS_PER_GROUP / GROUP_SIZE).div_ceil(shape.pixels());
        let rounds = if self.gpu.has_warps { rounds } else { rounds.max(ROUNDS_ON_A_CPU) };
        let arguments = [
            (&runs.list).into(),
            Argument::long(count),
            Argument::int(rounds),
            input.source,
            Argument::int(shape.width),
            Argument::int(shape.height),
            Argument::int(shape.depth),
            self.tables.into(),
            Argument::long(table.start),
            Argument::long(input.scales),
        ];
        let groups = count.div_ceil(rounds * GROUP_SIZE);
        self.gpu.launch(&job.source(input.dtype), job.kernel, groups, &arguments)
    }

    /// A pixel's index is too wide for an atomic, but a run's is not.
    fn fill_ends<T>(&self, ends: Table<T>, labels: Input) -> Result<()> {
        let mut plan = Plan { objects: ends.rows, words: 0 };
        let outer_runs = plan.table::<[u32; 2]>(true);
        let buffer = self.gpu.memory.zeroed(plan.words * size_of::<u32>())?;
        Adder { tables: &buffer, ..*self }.fill(outer_runs, &OUTER_RUNS, labels)?;
        let arguments = [
            (&self.runs.list).into(),
            Argument::int(self.shape.width),
            (&buffer).into(),
            Argument::long(ends.rows),
            self.tables.into(),
            Argument::long(ends.start),
        ];
        let groups = ends.rows.div_ceil(GROUP_SIZE);
        self.gpu.launch(&finding::source(), "locate_ends", groups, &arguments)
    }
}

pub fn add_up(gpu: &Gpu, objects: &Found, wanted: &Wanted) -> Result<Totals> {
    let mut plan = Plan { objects: objects.count, words: 0 };
    let (ids, extents) = (plan.table(wanted.ids), plan.table(wanted.extents));
    let (ends, products) = (plan.table(wanted.ends), plan.table(wanted.products));
    let (rims, self_overlaps) = (plan.table(wanted.rims), plan.table(wanted.self_overlaps));
    let intensities: Vec<_> = (wanted.intensities.iter())
        .map(|_| {
            (
                plan.table(true),
                plan.table(!wanted.moments),
                plan.table::<PowersAndMoments>(wanted.moments),
            )
        })
        .collect();
    let distances: Vec<_> =
        wanted.distances.iter().map(|_| (plan.table(true), plan.table(true))).collect();

    let (stored, bytes) = (objects.storage::<Stored>(), plan.words * size_of::<u32>());
    let tables = &gpu.memory.zeroed(bytes)?;
    let adder = Adder { gpu, runs: &stored.runs, shape: objects.labels.shape, tables };
    let labels = Input { source: (&objects.labels).into(), dtype: DType::U32, scales: 0 };
    if wanted.ids {
        stored.ids.list(gpu, tables, ids.start)?;
    }
    if wanted.ends {
        adder.fill_ends(ends, labels)?;
    }
    adder.fill(extents, &EXTENTS, labels)?;
    adder.fill(products, &PRODUCTS, labels)?;
    adder.fill(rims, &RIMS, labels)?;
    adder.fill(self_overlaps, &SELF_OVERLAPS, labels)?;
    for (&image, &(ranges, powers, both)) in wanted.intensities.iter().zip(&intensities) {
        let input = Input { source: image.into(), dtype: image.dtype, scales: ranges.start };
        adder.fill(ranges, &RANGES, input)?;
        adder.fill(powers, &POWERS, input)?;
        adder.fill(both, &POWERS_AND_MOMENTS, input)?;
    }
    for (centres, &(farthest, sums)) in wanted.distances.iter().zip(&distances) {
        let centres = gpu.memory.holding(cast_slice(centres))?;
        let input = Input { source: (&centres).into(), dtype: DType::F32, scales: farthest.start };
        adder.fill(farthest, &FARTHEST, input)?;
        adder.fill(sums, &DISTANCES, input)?;
    }

    let mut host = HostMemory::new(bytes)?;
    let words = host.as_mut_slice::<u32>();
    tables.read(words)?;
    let intensities = intensities.into_iter().map(|(ranges, powers, both)| {
        let (mut powers, both) = (powers.read(words), both.read(words));
        powers.extend(both.iter().map(|row| row.powers));
        let moments = collected(both.iter().map(|row| row.moments));
        IntensityTotals { ranges: ranges.read(words), powers, moments }
    });
    let distances = distances.into_iter().map(|(farthest, sums)| DistanceTotals {
        farthest: farthest.read(words),
        sums: sums.read(words),
    });
    Ok(Totals {
        ids: ids.read(words),
        extents: extents.read(words),
        ends: ends.read(words),
        products: products.read(words),
        rims: rims.read(words),
        self_overlaps: self_overlaps.read(words),
        intensities: intensities.collect(),
        distances: distances.collect(),
    })
}
