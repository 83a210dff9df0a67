//! The middle axis of a stack, in strips of columns. Neighbouring columns search together, and
//! where that gets long each is copied into a line of its own.

use std::ops::Range;

use fearless_simd::Simd;

use super::line::Line;
use super::search::{BLOCK, Place, search};
use super::sweep::Sweep;
use super::{Axis, Field, Outputs};
use crate::cpu::memory::filled;
use crate::image::Shape;
use crate::interrupt;

/// A strip and its result stay in L2.
const STRIP_PIXELS: usize = 1 << 15;
const PLANE_PIXELS: usize = 1 << 18;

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
    /// Whole planes, where they are small and many, spare the rows a way through memory.
    pub fn width_for(shape: Shape, threads: usize) -> usize {
        if shape.height * shape.width <= PLANE_PIXELS && shape.depth >= 4 * threads {
            return shape.width;
        }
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
        for first in vectorized!(simd => self.search_together::<_, LABELS>(simd, count)) {
            self.spread_each::<LABELS>(first..count.min(first + BLOCK));
        }
    }

    /// The result, of which `count` columns are in use.
    pub fn row(&mut self, y: usize, count: usize) -> (&mut [f32], &mut [u32]) {
        self.result.part(y * self.stride, count)
    }

    /// Gives the first column of each block in which a search got long.
    #[inline(always)]
    fn search_together<S: Simd, const LABELS: bool>(
        &mut self,
        simd: S,
        count: usize,
    ) -> Vec<usize> {
        let (axis, stride) = (self.axis, self.stride);
        let mut is_far = filled(false, count.div_ceil(BLOCK));
        for y in 0..axis.length {
            for (block, is_far) in is_far.iter_mut().enumerate() {
                if *is_far {
                    continue;
                }
                // The last block may spill into the next row, which is written later.
                let (start, pixels) = (y * stride + block * BLOCK, count - block * BLOCK);
                let place = Place { start, pixels, stride, room: [y, axis.length - 1 - y] };
                match search::<_, LABELS>(simd, &self.input, axis, place, MOST_STEPS) {
                    Some(block) => block.store(&mut self.result, start),
                    None => *is_far = true,
                }
            }
        }
        (0..is_far.len()).filter(|&block| is_far[block]).map(|block| block * BLOCK).collect()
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
