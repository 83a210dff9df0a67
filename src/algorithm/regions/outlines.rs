//! Measurements that need all runs of an object at once. The host takes the objects one by one.

use super::Objects;
use crate::algorithm::hulls::{Hull, Stretch, hull};
use crate::cpu::memory::{collected, filled, push};
use crate::cpu::threads::{self, nth_range};
use crate::error::Result;
use crate::primitive::Backend;

const OBJECTS_A_TASK: usize = 16;
/// In pixels of a simple pass.
const WORK_PER_RUN: usize = 256;

impl Objects {
    /// With the pixel's `sizes` along z, y and x, their diameters are measured too.
    pub fn hulls(
        &self,
        backend: &dyn Backend,
        is_stack: bool,
        sizes: Option<[f64; 3]>,
    ) -> Result<Vec<Hull>> {
        self.of_each(backend, |object| hull(object, is_stack, sizes))
    }

    /// Parts less tunnels plus cavities, for objects that are connected across corners too.
    pub fn euler_numbers(&self, backend: &dyn Backend) -> Result<Vec<i64>> {
        // Each row of the grid, each side between two and each edge between four is a line of cells.
        self.of_each(backend, |rows| {
            let sides = merged_with_moved(rows, [0, 1]);
            let in_plane = sides.len() as i64 - rows.len() as i64;
            if self.shape.depth == 1 {
                return in_plane;
            }
            let [floors, edges] = [rows, &sides].map(|each| merged_with_moved(each, [1, 0]).len());
            edges as i64 - floors as i64 - in_plane
        })
    }

    /// `measure` gets an object's stretches in row-major order. None touches the next.
    fn of_each<T: Send>(
        &self,
        backend: &dyn Backend,
        measure: impl Fn(&[Stretch]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let runs = self.runs(backend)?;
        let mut starts = filled(0, self.count + 2);
        runs.iter().for_each(|run| starts[run.label as usize + 2] += 1);
        (2..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
        let mut order = filled(0, runs.len());
        for (index, run) in runs.iter().enumerate() {
            let next = &mut starts[run.label as usize + 1];
            (order[*next], *next) = (index, *next + 1);
        }
        let threads = threads::count_for(WORK_PER_RUN * runs.len());
        let parts = threads::map(threads, self.count.div_ceil(OBJECTS_A_TASK), |task| {
            let mut stretches = Vec::new();
            collected(nth_range(task, OBJECTS_A_TASK, self.count).map(|row| {
                stretches.clear();
                for run in order[starts[row]..starts[row + 1]].iter().map(|&index| runs[index]) {
                    let [first, y, z] = run.corner(self.shape).map(i64::from);
                    let last = first + i64::from(run.length) - 1;
                    append(&mut stretches, Stretch { z, y, first, last });
                }
                measure(&stretches)
            }))
        });
        Ok(collected(parts.into_iter().flatten()))
    }
}

/// Joins it to the last stretch if the two touch.
fn append(stretches: &mut Vec<Stretch>, new: Stretch) {
    match stretches.last_mut() {
        Some(last) if (last.z, last.y) == (new.z, new.y) && new.first <= last.last + 1 => {
            last.last = last.last.max(new.last);
        }
        _ => push(stretches, new),
    }
}

/// The union of the stretches with themselves, moved along z and y.
fn merged_with_moved(stretches: &[Stretch], [dz, dy]: [i64; 2]) -> Vec<Stretch> {
    let start = |stretch: &Stretch| (stretch.z, stretch.y, stretch.first);
    let (mut union, mut own) = (Vec::new(), stretches.iter().peekable());
    for moved in stretches.iter().map(|&each| Stretch { z: each.z + dz, y: each.y + dy, ..each }) {
        while let Some(&earlier) = own.next_if(|&each| start(each) < start(&moved)) {
            append(&mut union, earlier);
        }
        append(&mut union, moved);
    }
    union
}
