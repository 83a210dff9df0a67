//! Connected components: runs of foreground, found as bits, joined in a shared union-find.
//!
//! Runs are numbered in row-major order and the smallest number is always the root, so the labels
//! do not depend on the order of work.

mod bitmap;
mod contacts;
mod forest;
mod paint;
mod reaching;

use std::ops::Range;

use super::{TASK_PIXELS, threads};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::image::{Extremes, Image, Shape};
use crate::primitive::components::Components;
use crate::primitive::components::Connectivity;
use bitmap::Bitmap;
use forest::Forest;
pub use reaching::parts_that_reach;

impl Components for Cpu {
    fn components(&self, image: &Image, connectivity: Connectivity) -> Result<Image> {
        let bitmap = Bitmap::pack(image)?;
        let mut forest = joined(&bitmap, connectivity)?;
        let (labels, objects) = forest.number();
        let min = if bitmap.has_background() { 0.0 } else { 1.0 };
        Ok(paint::paint(&bitmap, labels)?
            .with_extremes(Some(Extremes { min, max: objects.into() })))
    }
}

fn joined(bitmap: &Bitmap, connectivity: Connectivity) -> Result<Forest> {
    let forest = Forest::new(bitmap.runs)?;
    for_each_band(bitmap.shape, |rows| contacts::join_rows(bitmap, rows, connectivity, &forest));
    Ok(forest)
}

fn for_each_band(shape: Shape, run: impl Fn(Range<usize>) + Sync) {
    let band = (4 * TASK_PIXELS).div_ceil(shape.width);
    let (threads, bands) = (threads::count_for(shape.pixels()), shape.rows().div_ceil(band));
    threads::for_each(
        threads,
        bands,
        || (),
        |(), task| {
            run(threads::nth_range(task, band, shape.rows()));
        },
    );
}
