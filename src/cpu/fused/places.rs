//! Where the extreme pixel lies, and how far the foreground reaches.

use std::cmp::Reverse;

use crate::cpu::TASK_PIXELS;
use crate::cpu::keys::{Coding, Key};
use crate::cpu::memory::pixels;
use crate::cpu::threads::{self, nth_range};
use crate::dtype::Pixel;
use crate::image::{Image, Shape};
use crate::primitive::morphology::Extreme;

/// Only the block that holds the extreme is read twice.
const BLOCK: usize = 4096;

pub fn first_extreme<K: Key>(image: &Image, extreme: Extreme) -> usize {
    let (values, coding) = (pixels::<K>(image), Coding::<K>::new(image.dtype, extreme));
    // −0 equals +0 here.
    let key = move |bits: K| {
        coding.key(if coding.is_float() && bits == K::LOWEST { K::wrapped(0) } else { bits })
    };
    let none = (K::LOWEST, Reverse(usize::MAX));
    let bests = threads::for_each_range(
        values.len(),
        TASK_PIXELS,
        || none,
        |best, task| {
            vectorized!(_ => for (block, start) in values[task.clone()].chunks(BLOCK).zip(task.step_by(BLOCK)) {
                let mut largest = K::LOWEST;
                for &bits in block {
                    largest = largest.max(key(bits));
                }
                *best = (largest, Reverse(start)).max(*best);
            });
        },
    );
    let (largest, Reverse(start)) = bests.into_iter().fold(none, Ord::max);
    let block = &values[nth_range(start / BLOCK, BLOCK, values.len())];
    start + vectorized!(_ => first_where(block, |bits| key(bits) == largest)).unwrap_or(0)
}

/// Pixels that are tested together, without a branch.
const GLANCE: usize = 128;

#[inline(always)]
fn has_any<T: Copy>(values: &[T], test: impl Fn(T) -> bool) -> bool {
    let mut found = false;
    for &value in values {
        found |= test(value);
    }
    found
}

#[inline(always)]
fn first_where<T: Copy>(values: &[T], test: impl Fn(T) -> bool + Copy) -> Option<usize> {
    let mut start = 0;
    while values[start..].first_chunk::<GLANCE>().is_some_and(|part| !has_any(part, test)) {
        start += GLANCE;
    }
    Some(start + values[start..].iter().position(|&value| test(value))?)
}

#[inline(always)]
fn last_where<T: Copy>(mut values: &[T], test: impl Fn(T) -> bool + Copy) -> Option<usize> {
    while let Some((rest, part)) = values.split_last_chunk::<GLANCE>()
        && !has_any(part, test)
    {
        values = rest;
    }
    values.iter().rposition(|&value| test(value))
}

/// The corners of a box along x, y and z.
#[derive(Clone, Copy)]
struct Corners {
    lowest: [usize; 3],
    highest: [usize; 3],
}

impl Corners {
    const EMPTY: Self = Self { lowest: [usize::MAX; 3], highest: [0; 3] };

    fn merge(self, other: Self) -> Self {
        Self {
            lowest: [0, 1, 2].map(|axis| self.lowest[axis].min(other.lowest[axis])),
            highest: [0, 1, 2].map(|axis| self.highest[axis].max(other.highest[axis])),
        }
    }

    #[inline(always)]
    fn include(&mut self, place: [usize; 3]) {
        *self = self.merge(Self { lowest: place, highest: place });
    }

    /// Of a row that crosses the box, only the ends beyond it are read.
    #[inline(always)]
    fn include_row<T: Pixel>(&mut self, row: &[T], y: usize, z: usize) {
        let is_set = |pixel: T| pixel != T::zeroed();
        let crosses = |axis: usize, at| (self.lowest[axis]..=self.highest[axis]).contains(&at);
        let before = if crosses(1, y) && crosses(2, z) { &row[..self.lowest[0]] } else { row };
        match first_where(before, is_set) {
            Some(x) => self.include([x, y, z]),
            None if before.len() == row.len() => return,
            None => {}
        }
        let after = self.highest[0] + 1;
        if let Some(x) = last_where(&row[after..], is_set) {
            self.include([after + x, y, z]);
        }
    }
}

pub fn bounding_box<T: Pixel>(image: &Image) -> [usize; 6] {
    let (values, Shape { height, width, .. }) = (pixels::<T>(image), image.shape);
    let (rows, step) = (image.shape.rows(), TASK_PIXELS.div_ceil(width));
    // From both ends inward, the box soon has its full size.
    let include = |corners: &mut Corners, task| {
        vectorized!(_ => for first in nth_range(task, step, rows.div_ceil(2)) {
            for row in [first, rows - 1 - first] {
                corners.include_row(&values[row * width..][..width], row % height, row / height);
            }
        });
    };
    let (mut start, tasks) = (Corners::EMPTY, rows.div_ceil(2).div_ceil(step));
    include(&mut start, 0);
    let threads = threads::count_for(values.len() / 4);
    let parts = threads::for_each(threads, tasks - 1, || start, |own, task| include(own, task + 1));
    match parts.into_iter().fold(start, Corners::merge) {
        Corners { lowest: [usize::MAX, ..], .. } => [0; 6],
        Corners { lowest: [x, y, z], highest: [last_x, last_y, last_z] } => {
            [x, y, z, last_x, last_y, last_z]
        }
    }
}
