//! Distances. The sources are kept as bits, from which each row's squares along the first axis
//! follow directly. A plane is then finished row by row, and a stack goes along y first.

mod brackets;
mod columns;
mod line;
mod search;
mod sweep;

use super::Cpu;
use super::memory::{filled, pixels};
use super::output::Output;
use super::threads::{self, nth_range};
use crate::dtype::{DType, Pixel};
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::nearest::{Nearest, reach, swept_axis};
use columns::Strip;
use line::Line;
use sweep::Sweep;

/// The pixels in a task of rows.
const BAND_PIXELS: usize = 1 << 15;

impl Nearest for Cpu {
    fn distances(&self, mask: &Image, sizes: [f32; 3]) -> Result<Image> {
        nearest::<u8, false>(mask, sizes, f32::INFINITY)
    }

    fn nearest_labels(&self, labels: &Image, sizes: [f32; 3], limit: f32) -> Result<Image> {
        nearest::<u32, true>(labels, sizes, limit)
    }
}

#[derive(Clone, Copy)]
struct Axis {
    length: usize,
    size: f32,
    limit: f32,
    /// The most steps that stay within the limit and the line.
    reach: usize,
}

/// Squared distances, and with `LABELS` the id that each leads to.
struct Field {
    squares: Vec<f32>,
    ids: Vec<u32>,
}

impl Field {
    /// Without any source.
    fn new<const LABELS: bool>(length: usize) -> Self {
        Self {
            squares: filled(f32::INFINITY, length),
            ids: filled(0, if LABELS { length } else { 0 }),
        }
    }

    #[inline(always)]
    fn part(&mut self, start: usize, length: usize) -> (&mut [f32], &mut [u32]) {
        let ids = self.ids.get_mut(start..start + length).unwrap_or_default();
        (&mut self.squares[start..][..length], ids)
    }
}

/// A [`Field`] of the whole image. Its squares become the distances, or its ids the labels.
struct Outputs {
    squares: Output,
    ids: Output,
}

fn nearest<T: Pixel, const LABELS: bool>(
    image: &Image,
    sizes: [f32; 3],
    limit: f32,
) -> Result<Image> {
    let (shape, first) = (image.shape, swept_axis(image.shape));
    let axes: [Axis; 3] = std::array::from_fn(|axis| {
        let (length, size) = (shape.lengths()[axis], sizes[axis]);
        Axis { length, size, limit, reach: reach(size, limit, length) }
    });
    let is_stack = first == 0;
    let sweep = Sweep::new::<T, LABELS>(image, axes[first])?;
    let new = |dtype, is_needed| Output::new(dtype, if is_needed { shape } else { Shape::line(0) });
    let outputs =
        Outputs { squares: new(DType::F32, is_stack || !LABELS)?, ids: new(DType::U32, LABELS)? };
    if LABELS {
        sweep.write_ids(pixels(image), &outputs.ids);
    }
    let threads = threads::count_for(shape.pixels() * 4);

    let Shape { depth, width, .. } = shape;
    if is_stack {
        let strip_width = Strip::width_for(shape);
        let strips = width.div_ceil(strip_width);
        let new_strip = || Strip::new::<LABELS>(axes[1], strip_width);
        threads::for_each(threads, depth * strips, new_strip, |strip, task| {
            let (z, columns) = (task / strips, nth_range(task % strips, strip_width, width));
            // SAFETY: each strip of each plane is given to one thread.
            unsafe { strip.spread::<LABELS>(&sweep, shape, z, columns, &outputs) };
        });
    }

    let band = BAND_PIXELS.div_ceil(width);
    let new_line = || Line::new::<LABELS>(axes[2]);
    threads::for_each(threads, shape.rows().div_ceil(band), new_line, |line, task| {
        for row in nth_range(task, band, shape.rows()) {
            let (squares, ids) = line.input();
            // SAFETY: each band of rows is given to one thread.
            unsafe {
                if is_stack {
                    squares.copy_from_slice(outputs.squares.part(row * width, width));
                } else {
                    sweep.read(row, 0, squares);
                }
                if LABELS {
                    ids.copy_from_slice(outputs.ids.part(row * width, width));
                }
                let (squares, ids) = line.spread::<LABELS>();
                if LABELS {
                    vectorized!(_ => forget_beyond(limit, squares, ids));
                    outputs.ids.write(row * width, ids);
                } else {
                    vectorized!(_ => for square in &mut *squares { *square = square.sqrt() });
                    outputs.squares.write(row * width, squares);
                }
            }
        }
    });
    Ok(if LABELS { outputs.ids } else { outputs.squares }.finish())
}

#[inline(always)]
fn forget_beyond(limit: f32, squares: &[f32], ids: &mut [u32]) {
    let squares = &squares[..ids.len()];
    for pixel in 0..ids.len() {
        ids[pixel] = if squares[pixel] <= limit { ids[pixel] } else { 0 };
    }
}
