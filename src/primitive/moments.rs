//! The mean and variance of each pixel's neighbourhood, in float32, with edge pixels repeated.
//!
//! Groups of pixels are merged in an order that is anchored on the output pixel, so every device
//! and every tiling gives the same bits. For a mean, a group is its sum. For a variance it is its
//! mean as two floats, and its variance; no large squares are ever subtracted. With `share` the new
//! group's part of the pixels and `rest` the old one's:
//!
//! ```text
//! gap = (b.high - a.high) + (b.low - a.low)
//! moved = fma(gap, share, a.low);  high = a.high + moved;  low = moved - (high - a.high)
//! variance = fma(share, fma(rest * gap, gap, b.variance), rest * a.variance)
//! ```

use super::footprint::{Footprint, Run};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;

pub trait Moments {
    /// A box takes the [`levels`] of x, y and z in turn; a sphere takes its [`Columns`].
    fn moments(
        &self,
        image: &Image,
        footprint: &Footprint,
        statistic: Statistic,
        dtype: DType,
    ) -> Result<Image>;
}

/// `kernels/groups.h` knows these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    Mean = 1,
    Variance = 2,
    StandardDeviation = 3,
}

/// One merge. What the two integers say depends on the list that it is in.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Merge {
    pub place: [i32; 2],
    pub share: f32,
    pub rest: f32,
}

/// From each group's place and number of pixels.
fn merges(groups: impl Iterator<Item = ([i32; 2], usize)>) -> Vec<Merge> {
    let mut total = 0.0;
    let merge = |(place, pixels)| {
        let before = total;
        total += pixels as f64;
        Merge { place, share: (pixels as f64 / total) as f32, rest: (before / total) as f32 }
    };
    groups.map(merge).collect()
}

/// Makes the groups of `width` neighbours along an axis.
pub struct Level {
    pub width: usize,
    /// A place is a distance along the axis, then 1 for a group of the level before or 0 for a pixel.
    pub merges: Vec<Merge>,
}

/// Each level is about four times as wide as the one before, up to 2 × `radius` + 1.
pub fn levels(radius: usize) -> Vec<Level> {
    let narrower = |&width: &usize| (width > 7).then_some(width / 4);
    let widths: Vec<_> = std::iter::successors(Some(2 * radius + 1), narrower).collect();
    let level = |&width: &usize| {
        let part = narrower(&width).unwrap_or(0);
        let groups = (0..4).filter(|_| part > 0).map(|n| ([(n * part) as i32, 1], part));
        let pixels = (4 * part..width).map(|distance| ([distance as i32, 0], 1));
        Level { width, merges: merges(groups.chain(pixels)) }
    };
    widths.iter().rev().map(level).collect()
}

/// The radius along each axis that a box works on, by the axis's index in (z, y, x).
pub fn passes(footprint: &Footprint) -> Vec<(usize, usize)> {
    let long = footprint.radii.into_iter().enumerate().rev().filter(|&(_, radius)| radius > 0);
    Some(long.collect::<Vec<_>>()).filter(|all| !all.is_empty()).unwrap_or(vec![(2, 0)])
}

/// A sphere as the slices at each offset along x. From the outside in, each slice holds the last.
pub struct Columns {
    /// A place is dz and dy. A slice is the first few of these.
    pub rows: Vec<Merge>,
    /// A place is dx and the number of rows.
    pub slices: Vec<Merge>,
}

impl Columns {
    pub fn new(footprint: &Footprint) -> Self {
        Self::of_runs(footprint.runs().collect())
    }

    pub fn of_runs(mut runs: Vec<Run>) -> Self {
        runs.sort_by_key(|run| std::cmp::Reverse(run.reach));
        let slices = (0..=runs[0].reach).rev().flat_map(|distance| {
            let rows = runs.partition_point(|run| run.reach >= distance);
            let sides = [-(distance as i32), distance as i32];
            let sides = sides.into_iter().take(if distance == 0 { 1 } else { 2 });
            sides.map(move |dx| ([dx, rows as i32], rows))
        });
        let rows = runs.iter().map(|run| ([run.dz as i32, run.dy as i32], 1));
        Self { rows: merges(rows), slices: merges(slices) }
    }
}
