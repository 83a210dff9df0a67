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
    let Shape { depth, height, width } = shape;
    let threads = threads::count_for(shape.pixels() * 4);
    let strip_width = Strip::width_for(shape, threads);
    let strips = width.div_ceil(strip_width);
    let keeps_squares = is_stack && strips > 1;
    let new = |dtype, is_needed| Output::new(dtype, if is_needed { shape } else { Shape::line(0) });
    let outputs = Outputs {
        squares: new(DType::F32, keeps_squares || !LABELS)?,
        ids: new(DType::U32, LABELS)?,
    };
    if LABELS {
        sweep.write_ids(pixels(image), &outputs.ids);
    }
    let new_line = || Line::new::<LABELS>(axes[2]);

    if is_stack {
        let new_state =
            || (Strip::new::<LABELS>(axes[1], strip_width), (strips == 1).then(new_line));
        threads::for_each(threads, depth * strips, new_state, |(strip, whole_row), task| {
            let (z, columns) = (task / strips, nth_range(task % strips, strip_width, width));
            // SAFETY: each strip of each plane is given to one thread.
            unsafe {
                strip.spread::<LABELS>(&sweep, shape, z, columns.clone(), &outputs);
                for y in 0..height {
                    let start = (z * height + y) * width + columns.start;
                    let (squares, ids) = strip.row(y, columns.len());
                    if let Some(line) = whole_row {
                        let input = line.input();
                        input.0.copy_from_slice(squares);
                        input.1.copy_from_slice(ids);
                        outputs.finish_row::<LABELS>(line, start, limit);
                    } else {
                        outputs.squares.write(start, squares);
                        if LABELS {
                            outputs.ids.write(start, ids);
                        }
                    }
                }
            }
        });
    }
    if !is_stack || keeps_squares {
        let band = BAND_PIXELS.div_ceil(width);
        threads::for_each(threads, shape.rows().div_ceil(band), new_line, |line, task| {
            for row in nth_range(task, band, shape.rows()) {
                let (squares, ids) = line.input();
                // SAFETY: each band of rows is given to one thread.
                unsafe {
                    if keeps_squares {
                        squares.copy_from_slice(outputs.squares.part(row * width, width));
                    } else {
                        sweep.read(row, 0, squares);
                    }
                    if LABELS {
                        ids.copy_from_slice(outputs.ids.part(row * width, width));
                    }
                    outputs.finish_row::<LABELS>(line, row * width, limit);
                }
            }
        });
    }
    Ok(if LABELS { outputs.ids } else { outputs.squares }.finish())
}

impl Outputs {
    /// Spreads the line's input along x, and writes the distances or the labels.
    ///
    /// # Safety
    /// No other thread may use the row at `start`.
    unsafe fn finish_row<const LABELS: bool>(&self, line: &mut Line, start: usize, limit: f32) {
        let (squares, ids) = line.spread::<LABELS>();
        if LABELS {
            vectorized!(_ => forget_beyond(limit, squares, ids));
        } else {
            vectorized!(_ => for square in &mut *squares { *square = square.sqrt() });
        }
        // SAFETY: the caller's promise.
        unsafe {
            if LABELS { self.ids.write(start, ids) } else { self.squares.write(start, squares) }
        }
    }
}

#[inline(always)]
fn forget_beyond(limit: f32, squares: &[f32], ids: &mut [u32]) {
    let squares = &squares[..ids.len()];
    for pixel in 0..ids.len() {
        ids[pixel] = if squares[pixel] <= limit { ids[pixel] } else { 0 };
    }
}
