//! Which objects meet, found on the host by walking two lists of runs side by side.

use std::collections::HashMap;

use super::Objects;
use crate::algorithm::graph::Partition;
use crate::cpu::memory::{collected, push, refuse};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::Backend;
use crate::primitive::components::Connectivity;
use crate::primitive::propagate::neighbours;
use crate::primitive::regions::{KeyRange, LabelRun, RunSums, power_of_two};

/// Runs whose sums are held at one time.
const BATCH: usize = 1 << 20;

/// Two objects, by their rows.
pub struct Overlap {
    pub first: u32,
    pub second: u32,
    /// Those of the first that have one of the second at the offset.
    pub pixels: u64,
    /// The sum of the image over both pixels of each such pair.
    pub intensity: f64,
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
        let (mut places, mut pairs, mut sides) = (HashMap::new(), Vec::new(), Vec::new());
        let runs = [self.runs(backend)?, other.runs(backend)?];
        for_each_meeting(runs, self.shape, offset, |_, [a, b]| {
            if a.label != b.label || !std::ptr::eq(self, other) {
                places.try_reserve(1).unwrap_or_else(|_| refuse(32 * places.len()));
                let label = *places
                    .entry(u64::from(a.label) << 32 | u64::from(b.label))
                    .or_insert_with(|| {
                        let (first, second) = (a.label, b.label);
                        push(&mut pairs, Overlap { first, second, pixels: 0, intensity: 0.0 });
                        pairs.len() as u32 - 1
                    });
                pairs[label as usize].pixels += u64::from(a.length);
                if image.is_some() {
                    [a, b].into_iter().for_each(|run| push(&mut sides, LabelRun { label, ..run }));
                }
            }
        });
        if let Some(image) = image {
            self.check_shape(image.shape)?;
            for runs in sides.chunks(BATCH) {
                for (run, sums) in runs.iter().zip(backend.measure_runs(image, runs)?) {
                    pairs[run.label as usize].intensity += sum_of(sums, image.dtype);
                }
            }
        }
        pairs.sort_unstable_by_key(|pair| (pair.first, pair.second));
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
    let (height, mut next) = (shape.height as isize, 0);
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
