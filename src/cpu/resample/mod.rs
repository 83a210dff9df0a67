//! Resampling in one of three ways: along the axes, within a plane, or anywhere.

mod aligned;
mod patches;
mod positions;
mod reading;
mod runs;

use self::patches::Patcher;
use self::runs::Sampler;
use super::Cpu;
use super::neighbourhood::{Tile, Tiling};
use super::output::{Output, Store};
use crate::dtype::{DType, Pixel};
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::resample::{Resample, Sampling};

/// The most pixels of a row that are sampled at a time, unless the axes stay.
const RUN: usize = 256;
/// Runs are padded to a multiple of this, and checked against the border in such parts.
const PART: usize = 16;

impl Resample for Cpu {
    fn resample(&self, image: &Image, sampling: &Sampling, dtype: DType) -> Result<Image> {
        let output = Output::new(dtype, sampling.shape)?;
        with_pixel!(image.dtype, T => match sampling.keeps_axes() {
            true => aligned::fill::<T>(image, sampling, &output),
            false => fill::<T>(image, sampling, &output),
        });
        Ok(output.finish())
    }
}

fn fill<T: Pixel>(image: &Image, sampling: &Sampling, output: &Output) {
    let [rows, columns] = patches::tile_sides(sampling, size_of::<T>());
    let new_workspace = || (None, None, Store::new(output, RUN));
    Tiling::new(sampling.shape, usize::MAX, rows / 2, 8).for_each(
        new_workspace,
        |(patcher, sampler, store), band| {
            let plane = patches::only_plane(sampling, image.shape, band.plane);
            let (rows, columns) =
                if plane.is_some() { (rows, columns) } else { (runs::TILE_ROWS, RUN) };
            for y in band.rows.clone().step_by(rows) {
                for x in band.columns.clone().step_by(columns) {
                    let tile = Tile {
                        plane: band.plane,
                        rows: y..band.rows.end.min(y + rows),
                        columns: x..band.columns.end.min(x + columns),
                    };
                    // SAFETY: each band is given to one thread.
                    unsafe {
                        let is_done = plane.is_some_and(|plane| {
                            patcher
                                .get_or_insert_with(|| Patcher::<T>::new(image, sampling))
                                .fill(&tile, plane, output)
                        });
                        if !is_done {
                            sampler
                                .get_or_insert_with(|| Sampler::<T>::new(image, sampling))
                                .fill(&tile, store);
                        }
                    }
                }
            }
        },
    );
}

#[inline(always)]
fn blend<T: Pixel>(a: f32, b: f32, fraction: f32) -> f32 {
    // Only an infinity, a NaN or −0 makes the two differ.
    std::hint::select_unpredictable(T::IS_FLOAT && fraction == 0.0, a, fraction.mul_add(b - a, a))
}

#[inline(always)]
fn centre(coordinate: usize) -> f32 {
    coordinate as i32 as f32 + 0.5
}

/// One axis of the source, as a sampling sees it.
#[derive(Clone, Copy)]
struct Ruler {
    row: [f32; 4],
    length: f32,
    /// From a position to the centre of the first pixel that it reads.
    back: f32,
}

impl Ruler {
    /// `axis` is 0 for x.
    #[inline(always)]
    fn new(sampling: &Sampling, source: Shape, axis: usize) -> Self {
        let back = if sampling.is_linear { 0.5 } else { 0.0 };
        Self { row: sampling.matrix[axis], length: source.lengths()[2 - axis] as f32, back }
    }

    /// What a row of the result adds to the positions of its pixels.
    #[inline(always)]
    fn base(self, y: f32, z: f32) -> f32 {
        self.row[1].mul_add(y, self.row[2].mul_add(z, self.row[3]))
    }

    #[inline(always)]
    fn position(self, x: f32, base: f32) -> f32 {
        self.row[0].mul_add(x, base)
    }

    #[inline(always)]
    fn shifted(self, position: f32, shift: f32) -> f32 {
        let moved = position + shift;
        if (moved >= 0.0) & (moved < self.length) { moved } else { -2.0 }
    }

    /// From −2 to the length, whose cells read nothing but zeros. NaN lies before the image.
    #[inline(always)]
    fn place(self, position: f32) -> f32 {
        let place = position - self.back;
        let place = if place > -2.0 { place } else { -2.0 };
        if place < self.length { place } else { self.length }
    }

    /// A position as its cell and the fraction beyond it.
    #[inline(always)]
    fn split(self, position: f32) -> (i32, f32) {
        let place = self.place(position);
        // SAFETY: a place lies between -2 and `LONGEST_AXIS`.
        (unsafe { place.floor().to_int_unchecked() }, place - place.floor())
    }
}
