//! Which objects meet, found on the host by walking two lists of runs side by side.

use super::Objects;
use crate::algorithm::graph::Partition;
use crate::cpu::memory::{collected, push};
use crate::cpu::threads::{self, nth_range};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::Backend;
use crate::primitive::components::Connectivity;
use crate::primitive::propagate::neighbours;
use crate::primitive::regions::{KeyRange, LabelRun, RunSums, power_of_two};

/// Runs whose sums are held at one time.
const BATCH: usize = 1 << 20;
const RUNS_A_TASK: usize = 1 << 12;
/// In pixels of a simple pass.
const WORK_PER_RUN: usize = 64;

/// Two objects, by their rows.
pub struct Overlap {
    pub first: u32,
    pub second: u32,
    /// Those of the first that have one of the second at the offset.
    pub pixels: u64,
    /// The sum of the image over both pixels of each such pair.
    pub intensity: f64,
}

impl Overlap {
    fn key(&self) -> u64 {
        u64::from(self.first) << 32 | u64::from(self.second)
    }
}

/// In rising order, with each pair once.
fn joined(mut pairs: Vec<Overlap>) -> Vec<Overlap> {
    pairs.sort_by_key(Overlap::key);
    pairs.dedup_by(|later, kept| {
        let is_same = later.key() == kept.key();
        kept.pixels += if is_same { later.pixels } else { 0 };
        is_same
    });
    pairs.shrink_to_fit();
    pairs
}

impl Objects {
    /// In rising order. Within one table, an object is not paired with itself.
    pub fn overlaps(
        &self,
        backend: &dyn Backend,
        other: &Self,
        offset: [isize; 3],
        image: Option<&Image>,
    ) -> Result<Vec<Overlap>> {
        self.check_shape(other.shape)?;
        image.map_or(Ok(()), |image| self.check_shape(image.shape))?;
        let (ours, others) = (self.runs(backend)?, other.runs(backend)?);
        let threads = threads::count_for(WORK_PER_RUN * ours.len());
        let parts = threads::map(threads, ours.len().div_ceil(RUNS_A_TASK), |task| {
            let (mut pairs, mut sides) = (Vec::new(), Vec::new());
            let part = &ours[nth_range(task, RUNS_A_TASK, ours.len())];
            for_each_meeting([part, others], self.shape, offset, |_, [a, b]| {
                if a.label != b.label || !std::ptr::eq(self, other) {
                    let (first, second, pixels) = (a.label, b.label, a.length.into());
                    push(&mut pairs, Overlap { first, second, pixels, intensity: 0.0 });
                    image.inspect(|_| push(&mut sides, [a, b]));
                }
            });
            (joined(pairs), sides)
        });
        let (pairs, sides): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let mut pairs = joined(collected(pairs.into_iter().flatten()));
        let Some(image) = image else { return Ok(pairs) };
        let mut sides = collected(sides.into_iter().flatten());
        threads::for_each_chunk(threads, &mut sides, RUNS_A_TASK, |_, sides| {
            for [a, b] in sides {
                let key = u64::from(a.label) << 32 | u64::from(b.label);
                a.label = pairs.partition_point(|pair| pair.key() < key) as u32;
                b.label = a.label;
            }
        });
        for runs in sides.as_flattened().chunks(BATCH) {
            for (run, sums) in runs.iter().zip(backend.measure_runs(image, runs)?) {
                pairs[run.label as usize].intensity += sum_of(sums, image.dtype);
            }
        }
        Ok(pairs)
    }

    /// Numbers the connected parts of each object, in the row-major order of their first pixels.
    pub fn islands(&self, backend: &dyn Backend, connectivity: Connectivity) -> Result<Image> {
        let runs = self.runs(backend)?;
        if runs.is_empty() {
            return backend.zeros(DType::U32, self.shape);
        }
        let mut parts = Partition::new(runs.len());
        for offset in
            neighbours(connectivity, self.shape).into_iter().filter(|&offset| offset > [0; 3])
        {
            for_each_meeting([runs; 2], self.shape, offset, |[first, second], [a, b]| {
                if a.label == b.label {
                    parts.unite(first, second);
                }
            });
        }
        let numbered = runs.iter().zip(parts.numbers());
        let runs =
            collected(numbered.map(|(&run, part)| LabelRun { label: part as u32 + 1, ..run }));
        backend.paint_runs(self.shape, &runs)
    }
}

fn sum_of(sums: RunSums, dtype: DType) -> f64 {
    let range = KeyRange::new(sums.keys);
    match range.unit(dtype) {
        Some(unit) => sums.sum as f64 * power_of_two(unit),
        None => range.values(dtype).iter().sum(),
    }
}

/// Visits the pixels whose place plus `offset` (z, y, x) lies in one of the other's runs: with
/// the indices of the two runs, and those pixels in each.
fn for_each_meeting(
    [ours, others]: [&[LabelRun]; 2],
    shape: Shape,
    [dz, dy, dx]: [isize; 3],
    mut visit: impl FnMut([usize; 2], [LabelRun; 2]),
) {
    let height = shape.height as isize;
    let first_row = ours.first().map_or(0, |run| run.row as isize + dz * height + dy);
    let mut next = others.partition_point(|run| (run.row as isize) < first_row);
    let bounds = |run: &LabelRun| (run.row as isize, run.x as isize, (run.x + run.length) as isize);
    for (index, run) in ours.iter().enumerate() {
        let (row, start, end) = bounds(run);
        if dy != 0 && !(0..height).contains(&(row % height + dy)) {
            continue;
        }
        let (row, start, end) = (row + dz * height + dy, start + dx, end + dx);
        while others.get(next).map(bounds).is_some_and(|(at, _, stop)| (at, stop) <= (row, start)) {
            next += 1;
        }
        for (partner, theirs) in others.iter().enumerate().skip(next) {
            let (at, first, stop) = bounds(theirs);
            if (at, first) >= (row, end) {
                break;
            }
            let (x, length) = (first.max(start), (stop.min(end) - first.max(start)) as u32);
            let own = LabelRun { x: (x - dx) as u32, length, ..*run };
            visit([index, partner], [own, LabelRun { x: x as u32, length, ..*theirs }]);
        }
    }
}
