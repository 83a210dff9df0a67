//! Where each pixel of a run lies in the source.

use std::ops::Range;

use super::{PART, RUN, Ruler};
use crate::cpu::memory::pixels;
use crate::image::Shape;
use crate::primitive::resample::Sampling;

/// Where a run samples the source, along x, y and z.
#[repr(C, align(64))]
pub struct Positions {
    /// The pixel to copy, or the first to blend.
    pub cells: [[i32; RUN]; 3],
    pub fractions: [[f32; RUN]; 3],
    /// Where the cells lie if `is_inside`: as seen from `origin`.
    pub offsets: [i32; RUN],
    pub origin: usize,
    padded: usize,
    /// Whether all pixels that the run reads exist.
    pub is_inside: bool,
    /// Whether none does, as far as one axis alone can tell.
    pub is_outside: bool,
    /// Whether no sample lies between two planes.
    pub is_flat: bool,
}

impl Positions {
    pub fn new() -> Self {
        let (cells, fractions) = ([[0; RUN]; 3], [[0.0; RUN]; 3]);
        Self {
            cells,
            fractions,
            origin: 0,
            padded: 0,
            offsets: [0; RUN],
            is_inside: false,
            is_outside: false,
            is_flat: true,
        }
    }

    /// The number of samples, in whole parts.
    #[inline(always)]
    pub fn len(&self) -> usize {
        (self.padded / PART).min(RUN / PART) * PART
    }

    #[inline(always)]
    pub fn locate(
        &mut self,
        sampling: &Sampling,
        source: Shape,
        [x, y, z]: [f32; 3],
        run: Range<usize>,
    ) {
        let lengths = [source.width, source.height, source.depth];
        self.padded = run.len().next_multiple_of(PART);
        let length = self.len();
        self.is_inside = true;
        self.is_outside = false;
        for (axis, &extent) in lengths.iter().enumerate() {
            let (cells, positions) =
                (&mut self.cells[axis][..length], &mut self.fractions[axis][..length]);
            let ruler = Ruler::new(sampling, source, axis);
            let base = ruler.base(y, z);
            let (mut highest, mut fractions) = (0, 0);
            if ruler.row[0] == 0.0 && sampling.shifts[axis].is_none() {
                let (cell, fraction) = ruler.split(base);
                cells.fill(cell);
                positions.fill(fraction);
                (highest, fractions) = (cell as u32, fraction.to_bits());
            } else {
                for (step, position) in positions.iter_mut().enumerate() {
                    *position = ruler.position(x + step as i32 as f32, base);
                }
                if let Some(shifts) = sampling.shifts[axis] {
                    for (position, shift) in
                        positions.iter_mut().zip(&pixels::<f32>(shifts)[run.clone()])
                    {
                        *position = ruler.shifted(*position, *shift);
                    }
                }
                for (cell, position) in cells.iter_mut().zip(positions) {
                    (*cell, *position) = ruler.split(*position);
                    (highest, fractions) =
                        ((*cell as u32).max(highest), fractions | position.to_bits());
                }
            }
            if highest as usize >= extent {
                let nearest =
                    cells.iter().fold(u32::MAX, |least, &cell| least.min((cell + 1) as u32));
                self.is_outside |= nearest as usize > extent;
            }
            self.is_flat = fractions == 0;
            let reads_next = sampling.is_linear && (axis < 2 || !self.is_flat);
            self.is_inside &= highest as usize + usize::from(reads_next) < extent;
        }
        if !self.is_inside {
            return;
        }
        let (plane, [x, y, z]) = (source.height * source.width, &self.cells);
        self.origin = z[0] as usize * plane + y[0] as usize * source.width + x[0] as usize;
        if source.pixels() > i32::MAX as usize {
            let planes = z[..length].iter().fold(0, |most, cell| cell.abs_diff(z[0]).max(most));
            self.is_inside = (planes as usize + 1) * plane <= i32::MAX as usize;
        }
        for (step, offset) in self.offsets[..length].iter_mut().enumerate() {
            let planes = z[step].wrapping_mul(plane as i32).wrapping_sub(self.origin as i32);
            *offset = y[step]
                .wrapping_mul(source.width as i32)
                .wrapping_add(x[step])
                .wrapping_add(planes);
        }
    }
}
