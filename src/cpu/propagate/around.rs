//! The neighbours of a pixel, by its index.

use crate::image::Shape;
use crate::primitive::components::Connectivity;
use crate::primitive::propagate::neighbours;

#[inline(always)]
pub fn place(index: usize, shape: Shape) -> [usize; 3] {
    let (row, x) = (index / shape.width, index % shape.width);
    if shape.depth == 1 { [0, row, x] } else { [row / shape.height, row % shape.height, x] }
}

/// The index at an offset from a place, if that exists.
#[inline(always)]
pub fn moved([z, y, x]: [usize; 3], [dz, dy, dx]: [isize; 3], shape: Shape) -> Option<usize> {
    let (z, y, x) =
        (z.wrapping_add_signed(dz), y.wrapping_add_signed(dy), x.wrapping_add_signed(dx));
    (z < shape.depth && y < shape.height && x < shape.width)
        .then(|| (z * shape.height + y) * shape.width + x)
}

pub struct Around {
    shape: Shape,
    /// Each offset, and what it adds to an index.
    offsets: Vec<([isize; 3], isize)>,
}

impl Around {
    pub fn new(shape: Shape, connectivity: Connectivity) -> Self {
        let with_stride = |[z, y, x]: [isize; 3]| {
            ([z, y, x], (z * shape.height as isize + y) * shape.width as isize + x)
        };
        Self {
            shape,
            offsets: neighbours(connectivity, shape).into_iter().map(with_stride).collect(),
        }
    }

    /// The farthest that a neighbour's index lies from a pixel's.
    pub fn reach(&self) -> usize {
        self.offsets.last().map_or(0, |&(_, stride)| stride.unsigned_abs())
    }

    /// Visits the neighbours in row-major order.
    #[inline(always)]
    pub fn for_each(&self, index: usize, mut visit: impl FnMut(usize)) {
        let (shape, [z, y, x]) = (self.shape, place(index, self.shape));
        let is_within = |at: usize, length: usize| at > 0 && at + 1 < length;
        let is_inner = (shape.depth == 1 || is_within(z, shape.depth))
            && is_within(y, shape.height)
            && is_within(x, shape.width);
        for &(offset, stride) in &self.offsets {
            if is_inner || moved([z, y, x], offset, shape).is_some() {
                visit(index.wrapping_add_signed(stride));
            }
        }
    }
}
