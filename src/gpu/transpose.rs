//! The tiles of a transpose. `kernels/transpose.cl` describes how they are moved.

use super::runtime::{Argument, GROUP_SIZE};
use crate::primitive::layout::{Axis, Walk};
use crate::primitive::map::MOST_AXES;

/// The unit in which a GPU reads and writes its memory.
const SECTOR_BYTES: usize = 32;
const BANK_BYTES: usize = 4;

/// The pixels of this size that a tile may take in local memory, with its padding. Smaller pixels
/// get more bytes, since a square of them must still have rows of several sectors.
pub fn slots_for(pixel_size: usize) -> usize {
    match pixel_size {
        1 => 160 * 164,
        2 => 96 * 130,
        _ => 64 * 66,
    }
}

/// One image's view of a walk.
struct Side {
    start: usize,
    strides: Vec<isize>,
    /// The axes from the nearest in memory to the furthest.
    order: Vec<usize>,
}

impl Side {
    fn new(start: usize, strides: Vec<isize>) -> Self {
        let mut order: Vec<_> = (0..strides.len()).collect();
        order.sort_by_key(|&axis| strides[axis].unsigned_abs());
        Self { start, strides, order }
    }

    fn distance(&self, rank: usize) -> Option<usize> {
        self.order.get(rank).map(|&axis| self.strides[axis].unsigned_abs())
    }
}

pub struct Tiles {
    lengths: Vec<usize>,
    extents: Vec<usize>,
    pixel_size: usize,
    /// The source, then the target.
    sides: [Side; 2],
}

impl Tiles {
    /// None where both images have their axes in one order, or one has no neighbouring pixels.
    pub fn new(walk: &Walk, pixel_size: usize) -> Option<Self> {
        let side = |start, stride: fn(&Axis) -> isize| {
            Side::new(start, walk.axes.iter().map(stride).collect())
        };
        let sides = [side(walk.from, |axis| axis.from), side(walk.to, |axis| axis.to)];
        if sides[0].order == sides[1].order || sides.iter().any(|side| side.distance(0) != Some(1))
        {
            return None;
        }
        let lengths: Vec<_> = walk.axes.iter().map(|axis| axis.length).collect();
        let mut tiles = Self { extents: vec![1; lengths.len()], lengths, pixel_size, sides };
        while tiles.grow() {}
        Some(tiles)
    }

    pub fn groups(&self) -> usize {
        (0..self.lengths.len()).map(|axis| self.tiles_along(axis)).product()
    }

    /// The kernel's `Side` of the source, then of the target.
    pub fn arguments(&self) -> Vec<Argument> {
        let (slot_strides, _) = self.local_layout();
        let mut arguments = Vec::new();
        for side in &self.sides {
            arguments.push(Argument::long(side.start));
            arguments.push(Argument::int(self.row_axes(side).len()));
            for &axis in &side.order {
                let groups_apart =
                    (axis + 1..self.lengths.len()).map(|inner| self.tiles_along(inner)).product();
                arguments
                    .extend([self.lengths[axis], side.strides[axis] as usize].map(Argument::long));
                let tiling =
                    [slot_strides[axis], self.extents[axis], self.tiles_along(axis), groups_apart];
                arguments.extend(tiling.map(Argument::int));
            }
            for _ in side.order.len()..MOST_AXES {
                arguments.extend([Argument::long(1); 2].into_iter().chain([Argument::int(1); 4]));
            }
        }
        arguments
    }

    fn tiles_along(&self, axis: usize) -> usize {
        self.lengths[axis].div_ceil(self.extents[axis])
    }

    fn row_axes<'a>(&self, side: &'a Side) -> &'a [usize] {
        let first = side.order[0];
        let continues =
            self.tiles_along(first) == 1 && side.distance(1) == Some(self.lengths[first]);
        &side.order[..1 + usize::from(continues)]
    }

    fn row_length(&self, side: &Side) -> usize {
        self.row_axes(side).iter().map(|&axis| self.extents[axis]).product()
    }

    /// Each axis's stride in local memory, and the slots that the tile takes. It lies there in the
    /// source's order, padded so that a walk along any axis visits all banks.
    fn local_layout(&self) -> (Vec<usize>, usize) {
        let (mut strides, mut slots) = (vec![0; self.lengths.len()], 1);
        for &axis in self.sides[0].order.iter().filter(|&&axis| self.extents[axis] > 1) {
            let is_even = (slots * self.pixel_size).is_multiple_of(2 * BANK_BYTES);
            strides[axis] = slots + if is_even { BANK_BYTES / self.pixel_size } else { 0 };
            slots = strides[axis] * self.extents[axis];
        }
        (strides, slots)
    }

    fn fits(&self) -> bool {
        let pixels: usize = self.extents.iter().product();
        self.local_layout().1 <= slots_for(self.pixel_size)
            && self.sides.iter().all(|side| pixels <= GROUP_SIZE * self.row_length(side))
    }

    /// Lengthens the shorter rows if it can, else the longer, else adds rows. False if nothing fits.
    fn grow(&mut self) -> bool {
        let mut sides = self.sides.each_ref();
        sides.sort_by_key(|side| self.row_length(side));
        let row_ends = sides.iter().filter_map(|side| self.row_axes(side).last());
        let preferred: Vec<_> = row_ends.chain(&sides[0].order).copied().collect();
        preferred.into_iter().any(|axis| {
            let extent = self.extents[axis];
            let longer = match extent {
                ..SECTOR_BYTES => 2 * extent,
                _ => (extent + extent / 4).next_multiple_of(SECTOR_BYTES),
            };
            self.extents[axis] = longer.min(self.lengths[axis]);
            let has_grown = self.extents[axis] > extent && self.fits();
            if !has_grown {
                self.extents[axis] = extent;
            }
            has_grown
        })
    }
}
