//! A sphere or a small box, at a cost of one load for each of its rows and each of its columns.
//!
//! The longest rows are combined first. The result is widened by as much as they exceed the next
//! longest, those join in, and so on.

use crate::cpu::keys::{Coding, Key, largest};
use crate::cpu::memory::Scratch;
use crate::cpu::neighbourhood::{Neighbourhood, RowFilter};
use crate::cpu::simd::padded;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::footprint::Footprint;
use crate::primitive::morphology::Extreme;

struct Sphere<K> {
    coding: Coding<K>,
    dtype: DType,
    /// A reach along x and how many rows have it, from the longest down to 0.
    groups: Vec<(usize, usize)>,
}

pub fn filter<K: Key>(
    image: &Image,
    footprint: &Footprint,
    extreme: Extreme,
    dtype: DType,
) -> Result<Image> {
    let mut runs = footprint.runs_within(image.shape);
    runs.sort_by_key(|run| std::cmp::Reverse(run.reach));
    let alike = runs.chunk_by(|a, b| a.reach == b.reach);
    let mut groups: Vec<_> = alike.map(|runs| (runs[0].reach, runs.len())).collect();
    if groups[groups.len() - 1].0 > 0 {
        groups.push((0, 0));
    }
    let rows = runs.iter().map(|run| [run.dz, run.dy]).collect();
    let neighbourhood = Neighbourhood { rows, margin: groups[0].0, cost: 2 + runs.len() / 4 };
    let coding = Coding::<K>::new(image.dtype, extreme);
    neighbourhood.apply(&Sphere { coding, dtype: image.dtype, groups }, image, dtype)
}

impl<K: Key> RowFilter for Sphere<K> {
    type Value = K;
    type State = [Scratch; 2];

    fn prepare(&self, pixels: &[u8], keys: &mut [K]) {
        self.coding.encode(pixels, keys);
    }

    fn new_state(&self, length: usize) -> Self::State {
        [(); 2].map(|()| Scratch::new::<K>(length + 2 * self.groups[0].0 + padded::<K>(1)))
    }

    unsafe fn compute<'a>(
        &self,
        [earlier, later]: &mut Self::State,
        rows: &[*const K],
        result: &'a mut [K],
    ) -> (&'a [u8], DType) {
        let mut sources = Vec::with_capacity(rows.len() + 2 * self.groups[0].0 + 1);
        let (mut rows, mut wider) = (rows.iter(), None);
        for &(reach, count) in &self.groups {
            sources.clear();
            let shifts = wider.replace(reach).map_or(0, |wider| 2 * (wider - reach) + 1);
            sources.extend((0..shifts).map(|n| earlier.get::<K>().as_ptr().wrapping_add(n)));
            sources.extend(rows.by_ref().take(count).map(|row| row.wrapping_sub(reach)));
            let target = match reach {
                0 => &mut *result,
                _ => &mut later.get_mut()[..padded::<K>(result.len() + 2 * reach)],
            };
            // SAFETY: rows and scratch hold the margins, and the block that padding may add.
            unsafe { largest(&sources, target) };
            std::mem::swap(earlier, later);
        }
        (self.coding.decode(result), self.dtype)
    }
}
