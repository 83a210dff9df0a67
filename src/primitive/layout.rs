//! Moving pixels unchanged: strided copies, and finding or writing pixels by index.

use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};

/// Indices are uint32 images. Those beyond the end of their target are skipped.
pub trait Layout {
    /// An image whose pixels are undefined until they are written.
    fn blank(&self, dtype: DType, shape: Shape) -> Result<Image>;

    /// Writes into `target`, which has the type of `source` and shares no memory with it.
    fn copy_strided(&self, source: &Image, target: &Image, walk: &Walk) -> Result<()>;

    /// The index of each true pixel of a boolean image, in rising order.
    fn nonzero(&self, mask: &Image) -> Result<Image>;

    /// Writes each value at its index. Of several values for one pixel, the last one stays.
    fn scatter(&self, values: &Image, indices: &Image, target: &Image) -> Result<()>;
}

/// A loop over one axis. Strides count pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub length: usize,
    pub from: isize,
    pub to: isize,
}

/// Nested loops, outermost first, that stay within both images and write no pixel twice.
#[derive(Debug, PartialEq, Eq)]
pub struct Walk {
    pub from: usize,
    pub to: usize,
    /// At least one, and at most five.
    pub axes: Vec<Axis>,
}

impl Walk {
    /// Drops axes of length 1, and joins those that continue each other.
    pub fn new(from: usize, to: usize, axes: impl IntoIterator<Item = Axis>) -> Self {
        let mut joined: Vec<Axis> = Vec::new();
        for axis in axes.into_iter().filter(|axis| axis.length != 1) {
            let span = |stride: isize| stride * axis.length as isize;
            match joined.last_mut() {
                Some(outer) if (outer.from, outer.to) == (span(axis.from), span(axis.to)) => {
                    *outer = Axis { length: outer.length * axis.length, ..axis };
                }
                _ => joined.push(axis),
            }
        }
        if joined.is_empty() {
            joined.push(Axis { length: 1, from: 1, to: 1 });
        }
        Self { from, to, axes: joined }
    }

    pub fn pixels(&self) -> usize {
        self.axes.iter().map(|axis| axis.length).product()
    }
}
