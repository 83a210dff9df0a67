//! The frame for filters that compute a row from the rows around it: tiles, borders and threads.

use std::ops::Range;

use bytemuck::Pod;

use super::memory::{Scratch, pixels};
use super::output::{Output, Store};
use super::simd::{padded, prefetch_after};
use super::threads::{self, nth_range};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::interrupt;

/// The rows in use should stay in L2.
const RING_BYTES: usize = 192 << 10;
/// Short rows are taken as one long one, up to about this size.
const BATCH_BYTES: usize = 8 << 10;

pub trait RowFilter: Sync {
    /// The form in which the filter wants its pixels.
    type Value: Pod + Send;
    type State: Send;
    /// How many rows it makes at a time.
    const HEIGHT: usize = 1;

    fn prepare(&self, pixels: &[u8], values: &mut [Self::Value]);

    /// For results of up to this length.
    fn new_state(&self, length: usize) -> Self::State;

    /// Fills `result`, which holds `HEIGHT` rows of a [`padded`] length, and returns it as pixels of
    /// a type of the same size.
    ///
    /// # Safety
    /// `rows` has a pointer for each row of the neighbourhood. From the margin before it, to the
    /// margin and a further block after that length, the values must be readable.
    unsafe fn compute<'a>(
        &self,
        state: &mut Self::State,
        rows: &[*const Self::Value],
        result: &'a mut [Self::Value],
    ) -> (&'a [u8], DType);
}

pub struct Neighbourhood {
    /// Offsets along z and y, from the first row that is made.
    pub rows: Vec<[isize; 2]>,
    /// How far it reaches along x.
    pub margin: usize,
    /// The work for each pixel, in simple passes.
    pub cost: usize,
}

/// A part of one plane.
pub struct Tile {
    pub plane: usize,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

/// Cuts an image into strips of columns, and those into bands if the threads need more to do.
pub struct Tiling {
    shape: Shape,
    pub strip: usize,
    band: usize,
    threads: usize,
}

impl Tiling {
    /// Each band repeats the work on `overlap` rows.
    pub fn new(shape: Shape, widest: usize, overlap: usize, cost: usize) -> Self {
        let strip = shape.width.div_ceil(shape.width.div_ceil(widest)).next_multiple_of(64);
        let threads = threads::count_for(shape.pixels().saturating_mul(cost));
        let wanted = if threads == 1 { 1 } else { 4 * threads };
        let bands = wanted.div_ceil(shape.depth * shape.width.div_ceil(strip));
        Self { shape, strip, band: shape.height.div_ceil(bands).max(2 * overlap), threads }
    }

    pub fn for_each<State: Send>(
        &self,
        new_state: impl Fn() -> State + Sync,
        run: impl Fn(&mut State, Tile) + Sync,
    ) {
        let Shape { depth, height, width } = self.shape;
        let (strips, bands) = (width.div_ceil(self.strip), height.div_ceil(self.band));
        threads::for_each(self.threads, depth * bands * strips, new_state, |state, task| {
            let rows = nth_range(task / strips % bands, self.band, height);
            let columns = nth_range(task % strips, self.strip, width);
            run(state, Tile { plane: task / strips / bands, rows, columns });
        });
    }
}

/// `range` with a margin on each side, as far as that lies within `0..length`.
pub fn widened(range: &Range<usize>, margin: usize, length: usize) -> Range<usize> {
    range.start.saturating_sub(margin)..length.min(range.end + margin)
}

pub fn clamped(position: usize, offset: isize, length: usize) -> usize {
    position.saturating_add_signed(offset).min(length - 1)
}

/// The rows of an image, counted through all planes.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    bytes: &'a [u8],
    width: usize,
    pixel_size: usize,
}

impl<'a> Rows<'a> {
    pub fn of(image: &'a Image) -> Self {
        Self { bytes: pixels(image), width: image.shape.width, pixel_size: image.dtype.size() }
    }

    #[inline(always)]
    pub fn part(self, row: usize, columns: Range<usize>) -> &'a [u8] {
        let first = (row * self.width + columns.start) * self.pixel_size;
        &self.bytes[first..][..columns.len() * self.pixel_size]
    }

    /// [`Self::part`], for parts too short for the processor to see what comes next.
    #[inline(always)]
    pub fn part_of_strip(self, row: usize, columns: Range<usize>) -> &'a [u8] {
        let part = self.part(row, columns);
        prefetch_after(part, 2 * self.width * self.pixel_size);
        part
    }

    /// Fills the start of `line` with `columns` of a row and a margin on each side, repeating the
    /// edges.
    #[inline(always)]
    pub fn read<T: Copy>(
        self,
        (row, columns, margin): (usize, &Range<usize>, usize),
        line: &mut [T],
        prepare: impl FnOnce(&[u8], &mut [T]),
    ) {
        let present = widened(columns, margin, self.width);
        let line = &mut line[..columns.len() + 2 * margin];
        let (before, rest) = line.split_at_mut(present.start + margin - columns.start);
        let (inside, after) = rest.split_at_mut(present.len());
        prepare(self.part(row, present), inside);
        before.fill(inside[0]);
        after.fill(inside[inside.len() - 1]);
    }
}

/// [`Rows::part`], for a loop that does not listen for an interrupt itself.
pub fn row_part(image: &Image, row: usize, columns: Range<usize>) -> &[u8] {
    interrupt::check();
    Rows::of(image).part(row, columns)
}

/// The same for [`Rows::read`].
pub fn read_line<T: Copy>(
    image: &Image,
    part: (usize, &Range<usize>, usize),
    line: &mut [T],
    prepare: impl FnOnce(&[u8], &mut [T]),
) {
    interrupt::check();
    Rows::of(image).read(part, line, prepare);
}

/// How the rows around those that are being made lie in a thread's memory.
struct Ring {
    reach_z: usize,
    above: usize,
    below: usize,
    /// For each plane.
    rows: usize,
    /// The most rows that are taken as one.
    batch: usize,
}

impl Ring {
    /// How many rows from `y` on find theirs one after another: no edge and no wrap lies between.
    fn batch_at(&self, y: usize, height: usize) -> usize {
        let Some(top) = y.checked_sub(self.above) else { return 1 };
        let room = (self.rows - top % self.rows).min(height - top);
        room.saturating_sub(self.above + self.below).clamp(1, self.batch)
    }
}

impl Neighbourhood {
    fn reach(&self, along: impl Fn(&[isize; 2]) -> isize) -> usize {
        self.rows.iter().map(along).fold(0, isize::max).unsigned_abs()
    }

    pub fn apply<F: RowFilter>(&self, filter: &F, image: &Image, dtype: DType) -> Result<Image> {
        let (shape, margin, size) = (image.shape, self.margin, size_of::<F::Value>());
        let (output, source) = (Output::new(dtype, shape)?, Rows::of(image));
        let reach_z = self.reach(|[dz, _]| dz.abs());
        let (above, below) = (self.reach(|[_, dy]| -dy), self.reach(|[_, dy]| *dy));
        let planes = (2 * reach_z + 1).min(shape.depth);
        let slots = planes * (above + below + 1).min(shape.height);
        let widest = (RING_BYTES / size / slots).min(8192 / size).max(256).max(4 * margin);
        let tiling = Tiling::new(shape, widest, above + below, self.cost);
        // Rows start on a cache line, and an odd number of those apart, to spread over all sets.
        let (line, lead) = (64 / size, margin.next_multiple_of(64 / size));
        let pitch = (tiling.strip.min(shape.width) + 2 * margin).next_multiple_of(line) | line;
        let batch = if F::HEIGHT == 1 { BATCH_BYTES / size / pitch } else { 1 };
        let batch = batch.clamp(1, shape.height);
        let rows = (above + below + batch).min(shape.height);
        let ring = Ring { reach_z, above, below, rows, batch };
        let length = padded::<F::Value>((batch - 1) * pitch + tiling.strip);
        let new_workspace = || {
            let held = lead + planes * rows * pitch + 3 * padded::<F::Value>(1);
            let [lines, result] = [held, F::HEIGHT * length].map(Scratch::new::<F::Value>);
            (lines, result, filter.new_state(length), Store::new(&output, tiling.strip))
        };
        tiling.for_each(new_workspace, |(lines, result, state, store), tile| {
            let planes = widened(&(tile.plane..tile.plane + 1), ring.reach_z, shape.depth);
            // The ring starts at the tile's first row, so that its first batch is a whole one.
            let top = tile.rows.start.saturating_sub(above);
            let slot =
                |z: usize, y: usize| ((z - planes.start) * rows + (y - top) % rows) * pitch + lead;
            let (lines, count) = (lines.get_mut::<F::Value>(), tile.columns.len());
            let (mut y, mut next_row, mut around) = (tile.rows.start, top, Vec::new());
            while y < tile.rows.end {
                let taken = ring.batch_at(y - top, shape.height - top).min(tile.rows.end - y);
                let end = shape.height.min(y + taken + below);
                for z in planes.clone() {
                    for row in next_row..end {
                        if (row - next_row) % 64 == 0 {
                            interrupt::check();
                        }
                        let part = (z * shape.height + row, &tile.columns, margin);
                        let line = &mut lines[slot(z, row) - margin..];
                        source.read(part, line, |from, to| filter.prepare(from, to));
                    }
                }
                next_row = end;
                around.clear();
                around.extend(self.rows.iter().map(|&[dz, dy]| {
                    let z = clamped(tile.plane, dz, shape.depth);
                    lines.as_ptr().wrapping_add(slot(z, clamped(y, dy, shape.height)))
                }));
                let length = padded::<F::Value>((taken - 1) * pitch + count);
                let result = &mut result.get_mut()[..F::HEIGHT * length];
                // SAFETY: the margins lie between the rows, and spare blocks after the last.
                let (values, from) = unsafe { filter.compute(state, &around, result) };
                let (made, step) =
                    if F::HEIGHT == 1 { (taken, pitch) } else { (F::HEIGHT, length) };
                interrupt::check();
                for (row, values) in (y..tile.rows.end).zip(values.chunks(step * size)).take(made) {
                    let start =
                        (tile.plane * shape.height + row) * shape.width + tile.columns.start;
                    // SAFETY: tiles do not overlap, and each is given to one thread.
                    unsafe { store.put_at_once(start, &values[..count * size], from) };
                }
                y += made;
            }
        });
        Ok(output.finish())
    }
}
