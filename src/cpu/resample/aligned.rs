//! Scaling, shifting and mirroring. All rows have the same columns, so each row of the source is
//! resampled along x once, and serves all rows of the result that it reaches.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u8x16, u8x64, u32x16};

use super::{Ruler, blend, centre};
use crate::cpu::memory::{Scratch, pixels};
use crate::cpu::neighbourhood::Tiling;
use crate::cpu::output::{Output, Store};
use crate::cpu::simd::{load, pick, prefetch_after};
use crate::dtype::{DType, Pixel};
use crate::image::{Image, Shape};
use crate::primitive::resample::{Crop, Sampling};

const STRIP: usize = 2048;
/// A shuffle picks from this many bytes.
const WINDOW: usize = 16;
/// Four windows make a vector. Strips are padded to this many pixels.
const VECTOR_BYTES: usize = 4 * WINDOW;

/// Along one axis, where each pixel of the result lies in the source.
#[derive(Clone, Copy)]
struct Places {
    ruler: Ruler,
    factor: f32,
    crop: Option<Crop>,
}

impl Places {
    fn new(sampling: &Sampling, source: Shape, axis: usize) -> Self {
        let (factor, crop) = (sampling.matrix[axis][axis], sampling.crops.map(|crops| crops[axis]));
        Self { ruler: Ruler::new(sampling, source, axis), factor, crop }
    }

    /// The cell, and the fraction beyond it.
    #[inline(always)]
    fn of(self, index: usize) -> (i32, f32) {
        let position = |index| self.factor.mul_add(centre(index), self.ruler.row[3]);
        let Some(Crop { result_start, source_start, length }) = self.crop else {
            return self.ruler.split(position(index));
        };
        let place = position(index + result_start as usize) - self.ruler.back;
        let within = place.max(0.0).min((length - 1) as f32) - source_start as f32;
        Ruler { back: 0.0, ..self.ruler }.split(within)
    }
}

pub fn fill<T: Pixel>(image: &Image, sampling: &Sampling, output: &Output) {
    let (Shape { height, width, .. }, tiling) =
        (sampling.shape, Tiling::new(sampling.shape, STRIP, 4, 4));
    let [columns, rows, planes] = [0, 1, 2].map(|axis| Places::new(sampling, image.shape, axis));
    let new_workspace = || {
        (
            None::<Strip<T>>,
            [(); 2].map(|()| Scratch::new::<f32>(tiling.strip)),
            Store::new(output, tiling.strip),
        )
    };
    tiling.for_each(new_workspace, |(strip, [front, behind], store), tile| {
        strip.take_if(|strip| strip.columns != tile.columns);
        let strip = strip.get_or_insert_with(|| Strip::new(image, columns, tile.columns.clone(), sampling.is_linear));
        let ((z, deep), count) = (planes.of(tile.plane), tile.columns.len());
        let (front, behind) = (&mut front.get_mut()[..count], &mut behind.get_mut()[..count]);
        vectorized!(_ => for row in tile.rows.clone() {
            let ((y, down), start) = (rows.of(row), (tile.plane * height + row) * width + tile.columns.start);
            let ahead = rows.of(row + 1).0 - y;
            let (values, dtype) = if sampling.is_linear {
                strip.blend_plane([z, y], down, ahead, front);
                if deep != 0.0 {
                    strip.blend_plane([z + 1, y], down, ahead, behind);
                    for (front, &behind) in front.iter_mut().zip(&*behind) {
                        *front = blend::<T>(*front, behind, deep);
                    }
                }
                (cast_slice(front), DType::F32)
            } else {
                let slot = strip.prepare([z, y], ahead);
                (&strip.rows[slot].get()[..count * size_of::<T>()], image.dtype)
            };
            // SAFETY: tiles do not overlap, and each is given to one thread.
            unsafe { store.put(start, values, dtype) };
        });
    });
}

/// Where the windows for a vector start in the line, in bytes, and which of their bytes it takes.
struct Shuffle {
    starts: [usize; 4],
    picks: [u8; VECTOR_BYTES],
}

/// Some columns of the result, and the last rows of the source that were resampled for them.
struct Strip<'a, T> {
    source: &'a [T],
    shape: Shape,
    is_linear: bool,
    columns: Range<usize>,
    /// The part of a row that they read, with zeros beyond the image.
    line: Scratch,
    /// The columns of the source that go into the line, and where.
    copied: Range<usize>,
    lead: usize,
    cells: Vec<u32>,
    fractions: Vec<f32>,
    /// Unless the cells lie too far apart.
    shuffles: Option<Vec<Shuffle>>,
    picked: Scratch,
    /// For each parity of z and y.
    rows: [Scratch; 4],
    held: [Option<[i32; 2]>; 4],
}

impl<'a, T: Pixel> Strip<'a, T> {
    fn new(image: &'a Image, places: Places, columns: Range<usize>, is_linear: bool) -> Self {
        let (padded, size) = (columns.len().next_multiple_of(VECTOR_BYTES), size_of::<T>());
        let (mut cells, mut fractions) = (vec![0; padded], vec![0.0; padded]);
        vectorized!(_ => for (x, (cell, fraction)) in (columns.start..).zip(cells.iter_mut().zip(&mut fractions)) {
            (*cell, *fraction) = places.of(x);
        });
        // Positions are monotonic, so the two ends tell for all between.
        let (first, end) = (cells[0].min(cells[padded - 1]), cells[0].max(cells[padded - 1]) + 2);
        let cells: Vec<u32> = cells.iter().map(|cell| (cell - first) as u32).collect();
        let inside = |x: i32| (x.max(0) as usize).min(image.shape.width);
        let lane = if is_linear { size_of::<f32>() } else { size };
        Self {
            source: pixels(image),
            shape: image.shape,
            is_linear,
            columns,
            line: Scratch::new::<T>((end - first) as usize + WINDOW),
            copied: inside(first)..inside(end),
            lead: (-first).max(0) as usize,
            shuffles: cells
                .chunks(VECTOR_BYTES / lane)
                .map(|cells| shuffle_for(cells, size))
                .collect(),
            cells,
            fractions,
            picked: Scratch::new::<[T; 2]>(padded),
            rows: [(); 4].map(|()| Scratch::new::<f32>(padded)),
            held: [None; 4],
        }
    }

    #[inline(always)]
    fn blend_plane(&mut self, [z, y]: [i32; 2], down: f32, ahead: i32, result: &mut [f32]) {
        let above = self.prepare([z, y], ahead);
        let below = if down == 0.0 { above } else { self.prepare([z, y + 1], ahead) };
        let pairs = self.rows[above].get().iter().zip(self.rows[below].get());
        for (result, (&above, &below)) in result.iter_mut().zip(pairs) {
            *result = blend::<T>(above, below, down);
        }
    }

    /// Resamples a row of the source along x unless that is done, and returns its slot.
    fn prepare(&mut self, [z, y]: [i32; 2], ahead: i32) -> usize {
        let (slot, Shape { depth, height, width }) = ((2 * (z & 1) + (y & 1)) as usize, self.shape);
        if self.held[slot].replace([z, y]) == Some([z, y]) {
            return slot;
        }
        if z as usize >= depth || y as usize >= height {
            self.rows[slot].get_mut::<u32>().fill(0);
            return slot;
        }
        let part = &self.source[(z as usize * height + y as usize) * width..][self.copied.clone()];
        self.line.get_mut()[self.lead..][..part.len()].copy_from_slice(part);
        let ahead = if ahead == 0 { 1 } else { ahead as isize };
        let distance = ahead * (width * size_of::<T>()) as isize;
        prefetch_after(&part[..part.len().min(4 * STRIP)], distance as usize);
        if self.is_linear {
            self.blend_line(slot)
        } else {
            self.copy_line(slot)
        }
        slot
    }

    fn copy_line(&mut self, slot: usize) {
        match &self.shuffles {
            Some(shuffles) => shuffle_all(self.line.get(), shuffles, self.rows[slot].get_mut()),
            // SAFETY: the line covers all cells.
            None => unsafe {
                pick::<T, 1>(
                    self.line.get(),
                    &self.cells,
                    cast_slice_mut(self.rows[slot].get_mut::<T>()),
                );
            },
        }
    }

    fn blend_line(&mut self, slot: usize) {
        let result = self.rows[slot].get_mut::<f32>();
        let Some(shuffles) = &self.shuffles else {
            let places = result.iter_mut().zip(&self.fractions);
            let pairs = self.picked.get_mut::<T>().as_chunks_mut::<2>().0;
            // SAFETY: the line covers all cells, and the pixel after each.
            unsafe { pick(self.line.get::<T>(), &self.cells, pairs) };
            return vectorized!(_ => for ((result, &fraction), [a, b]) in places.zip(&*pairs) {
                *result = blend::<T>(a.to_f32(), b.to_f32(), fraction);
            });
        };
        let line = self.line.get::<u8>();
        let (results, fractions) =
            (result.as_chunks_mut::<16>().0, self.fractions.as_chunks::<16>().0);
        vectorized!(simd => for ((results, fractions), shuffle) in results.iter_mut().zip(fractions).zip(shuffles) {
            // SAFETY: the line ends with more than a window to spare.
            let [a, b] = unsafe { [shuffled(simd, line, shuffle), shuffled(simd, &line[size_of::<T>()..], shuffle)] };
            let (a, b, along) = (lanes_as_floats::<_, T>(a), lanes_as_floats::<_, T>(b), f32x16::from_slice(simd, fractions));
            let mixed = along.mul_add_precise(b - a, a);
            if T::IS_FLOAT { along.simd_eq(0.0).select(a, mixed) } else { mixed }.store_slice(results);
        });
    }
}

/// Each cell's pixel goes to the high end of its lane.
fn shuffle_for(cells: &[u32], size: usize) -> Option<Shuffle> {
    let (mut shuffle, lane) =
        (Shuffle { starts: [0; 4], picks: [0; VECTOR_BYTES] }, VECTOR_BYTES / cells.len());
    let windows = shuffle.starts.iter_mut().zip(shuffle.picks.chunks_exact_mut(WINDOW));
    for ((start, picks), cells) in windows.zip(cells.chunks_exact(cells.len() / 4)) {
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        *start = first.min(last) as usize * size;
        if (first.abs_diff(last) as usize + 1) * size > WINDOW {
            return None;
        }
        for (picks, &cell) in picks.chunks_exact_mut(lane).zip(cells) {
            for (pick, byte) in picks[lane - size..].iter_mut().zip(cell as usize * size - *start..)
            {
                *pick = byte as u8;
            }
        }
    }
    Some(shuffle)
}

fn shuffle_all(line: &[u8], shuffles: &[Shuffle], result: &mut [u8]) {
    vectorized!(simd => for (bytes, shuffle) in result.chunks_exact_mut(VECTOR_BYTES).zip(shuffles) {
        // SAFETY: the line ends with a window to spare.
        unsafe { shuffled(simd, line, shuffle) }.store_slice(bytes);
    });
}

/// # Safety
/// A window must be readable at each start.
#[inline(always)]
unsafe fn shuffled<S: Simd>(simd: S, line: &[u8], Shuffle { starts, picks }: &Shuffle) -> u8x64<S> {
    // SAFETY: the caller's promise.
    let [a, b, c, d]: [u8x16<S>; 4] = unsafe {
        [
            load(simd, line.as_ptr().add(starts[0])),
            load(simd, line.as_ptr().add(starts[1])),
            load(simd, line.as_ptr().add(starts[2])),
            load(simd, line.as_ptr().add(starts[3])),
        ]
    };
    a.combine(b).combine(c.combine(d)).swizzle_dyn_within_blocks(u8x64::from_slice(simd, picks))
}

/// Of pixels at the high end of their 32 bits.
#[inline(always)]
fn lanes_as_floats<S: Simd, T: Pixel>(lanes: u8x64<S>) -> f32x16<S> {
    let (spare, is_signed) = (32 - 8 * size_of::<T>() as u32, T::from_i64(-1).to_i64() < 0);
    match (T::IS_FLOAT, is_signed) {
        (true, _) => lanes.bitcast(),
        (false, true) => (lanes.bitcast::<i32x16<S>>() >> spare).to_float(),
        (false, false) if spare > 0 => {
            (lanes.bitcast::<u32x16<S>>() >> spare).bitcast::<i32x16<S>>().to_float()
        }
        (false, false) => lanes.bitcast::<u32x16<S>>().to_float(),
    }
}
