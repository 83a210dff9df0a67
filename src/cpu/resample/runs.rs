//! Any sampling, a short run at a time: positions, then the pixels there, then their blend.

use bytemuck::cast_slice;

use super::positions::Positions;
use super::reading::{Patches, prefetch_later_run, read};
use super::{RUN, blend, centre};
use crate::cpu::neighbourhood::Tile;
use crate::cpu::output::Store;
use crate::dtype::{DType, Pixel};
use crate::image::{Image, Shape};
use crate::primitive::resample::Sampling;

/// Runs go in tiles, so that a rotation reuses the cache lines that it reads.
pub const TILE_ROWS: usize = 128;
const PREFETCH_ROWS: f32 = 10.0;

#[repr(C, align(64))]
pub struct Sampler<'a, T> {
    positions: Positions,
    copied: Patches<T, 1>,
    patches: Patches<T, 2>,
    /// In the plane of the cells, and in the next.
    blended: [[f32; RUN]; 2],
    image: &'a Image,
    sampling: &'a Sampling<'a>,
    /// How far on in the source the run lies that is prefetched.
    ahead: isize,
}

impl<'a, T: Pixel> Sampler<'a, T> {
    pub fn new(image: &'a Image, sampling: &'a Sampling) -> Box<Self> {
        let [x, y, z] = sampling.matrix.map(|row| (row[1] * PREFETCH_ROWS) as i16 as isize);
        Box::new(Self {
            positions: Positions::new(),
            copied: [[[T::zeroed()]; RUN]],
            patches: [[[T::zeroed(); 2]; RUN]; 2],
            blended: [[0.0; RUN]; 2],
            image,
            sampling,
            ahead: (z * image.shape.height as isize + y) * image.shape.width as isize + x,
        })
    }

    /// # Safety
    /// No other thread may use this tile of the output.
    pub unsafe fn fill(&mut self, tile: &Tile, store: &mut Store) {
        let (Shape { height, width, .. }, count) = (self.sampling.shape, tile.columns.len());
        for y in tile.rows.clone() {
            let start = (tile.plane * height + y) * width + tile.columns.start;
            let first = [tile.columns.start, y, tile.plane].map(centre);
            vectorized!(_ => self.positions.locate(self.sampling, self.image.shape, first, start..start + count));
            prefetch_later_run::<T>(self.image, &self.positions, self.ahead);
            let (values, dtype) = if self.sampling.is_linear {
                self.blend();
                (cast_slice(&self.blended[0][..count]), DType::F32)
            } else {
                read(self.image, &self.positions, 0, &mut self.copied);
                (cast_slice(&self.copied[0][..count]), self.image.dtype)
            };
            // SAFETY: the caller's promise.
            unsafe { store.put(start, values, dtype) };
        }
    }

    fn blend(&mut self) {
        let Self { image, positions, patches, blended: [front, behind], .. } = self;
        read(image, positions, 0, patches);
        blend_plane(patches, positions, front);
        if !positions.is_flat {
            read(image, positions, 1, patches);
            blend_plane(patches, positions, behind);
            vectorized!(_ => for step in 0..positions.len() {
                front[step] = blend::<T>(front[step], behind[step], positions.fractions[2][step]);
            });
        }
    }
}

fn blend_plane<T: Pixel>(
    [above, below]: &Patches<T, 2>,
    positions: &Positions,
    result: &mut [f32; RUN],
) {
    let [x, y, _] = &positions.fractions;
    vectorized!(_ => for step in 0..positions.len() {
        let upper = blend::<T>(above[step][0].to_f32(), above[step][1].to_f32(), x[step]);
        let lower = blend::<T>(below[step][0].to_f32(), below[step][1].to_f32(), x[step]);
        result[step] = blend::<T>(upper, lower, y[step]);
    });
}
