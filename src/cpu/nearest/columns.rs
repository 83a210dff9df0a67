//! The middle axis of a stack, in strips of columns. Neighbouring columns search together, and
//! where that gets long each is copied into a line of its own.

use std::ops::Range;

use fearless_simd::Simd;

use super::line::Line;
use super::search::{BLOCK, Place, search};
use super::sweep::Sweep;
use super::{Axis, Field, Outputs};
use crate::image::Shape;
use crate::interrupt;

/// A strip and its result stay in L2.
const STRIP_PIXELS: usize = 1 << 15;

/// Copying columns costs about as much as searches of this length.
const MOST_STEPS: usize = 64;

pub struct Strip {
    axis: Axis,
    /// From one row to the next, in both fields.
    stride: usize,
    input: Field,
    result: Field,
    line: Line,
}

impl Strip {
    pub fn width_for(shape: Shape) -> usize {
        (STRIP_PIXELS / shape.height + 1).next_multiple_of(BLOCK).min(shape.width)
    }

    pub fn new<const LABELS: bool>(axis: Axis, width: usize) -> Self {
        let field = || Field::new::<LABELS>(axis.length * width + BLOCK);
        Self {
            axis,
            stride: width,
            input: field(),
            result: field(),
            line: Line::new::<LABELS>(axis),
        }
    }

    /// # Safety
    /// No other thread may use these columns of the plane `z` in the outputs.
    pub unsafe fn spread<const LABELS: bool>(
        &mut self,
        sweep: &Sweep,
        shape: Shape,
        z: usize,
        columns: Range<usize>,
        outputs: &Outputs,
    ) {
        let count = columns.len();
        let start_of = |y: usize| (z * shape.height + y) * shape.width + columns.start;
        for y in 0..shape.height {
            let (squares, ids) = self.input.part(y * self.stride, count);
            sweep.read(z, y * shape.width + columns.start, squares);
            if LABELS {
                // SAFETY: the caller's promise.
                ids.copy_from_slice(unsafe { outputs.ids.part(start_of(y), count) });
            }
        }
        // A block may spill into the first columns of the next row, so those come last.
        for first in (0..count).step_by(BLOCK).rev() {
            let columns = first..count.min(first + BLOCK);
            if !vectorized!(simd => self.search_together::<_, LABELS>(simd, columns.clone())) {
                self.spread_each::<LABELS>(columns);
            }
        }
        for y in 0..shape.height {
            let (squares, ids) = self.result.part(y * self.stride, count);
            // SAFETY: the caller's promise.
            unsafe {
                outputs.squares.write(start_of(y), squares);
                if LABELS {
                    outputs.ids.write(start_of(y), ids);
                }
            }
        }
    }

    /// Whether all searches were short.
    #[inline(always)]
    fn search_together<S: Simd, const LABELS: bool>(
        &mut self,
        simd: S,
        columns: Range<usize>,
    ) -> bool {
        let (axis, stride, pixels) = (self.axis, self.stride, columns.len());
        for y in 0..axis.length {
            let start = y * stride + columns.start;
            let place = Place { start, pixels, stride, room: [y, axis.length - 1 - y] };
            match search::<_, LABELS>(simd, &self.input, axis, place, MOST_STEPS) {
                Some(block) => block.store(&mut self.result, start),
                None => return false,
            }
        }
        true
    }

    fn spread_each<const LABELS: bool>(&mut self, columns: Range<usize>) {
        for column in columns {
            interrupt::check();
            let (squares, ids) = self.line.input();
            read_column(&self.input.squares, column, self.stride, squares);
            read_column(&self.input.ids, column, self.stride, ids);
            let (squares, ids) = self.line.spread::<LABELS>();
            write_column(squares, &mut self.result.squares, column, self.stride);
            write_column(ids, &mut self.result.ids, column, self.stride);
        }
    }
}

#[inline(always)]
fn read_column<T: Copy>(rows: &[T], column: usize, stride: usize, line: &mut [T]) {
    for (y, value) in line.iter_mut().enumerate() {
        *value = rows[y * stride + column];
    }
}

#[inline(always)]
fn write_column<T: Copy>(line: &[T], rows: &mut [T], column: usize, stride: usize) {
    for (y, &value) in line.iter().enumerate() {
        rows[y * stride + column] = value;
    }
}
