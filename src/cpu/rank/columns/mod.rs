//! The median of a box, at a cost that is about the same for any radius within a plane.

mod codes;
mod histograms;

use std::ops::Range;

use fearless_simd::Simd;

use self::codes::{Codes, Packing};
use self::histograms::{Columns, Count, Found};
use crate::cpu::keys::{Coding, Key};
use crate::cpu::memory::filled;
use crate::cpu::neighbourhood::{clamped, read_line};
use crate::cpu::output::{Output, Store};
use crate::cpu::threads::{self, nth_range};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::interrupt;
use crate::primitive::morphology::Extreme;

/// With its margins. It bounds a thread's memory.
const MOST_TILE_PIXELS: usize = 1 << 24;
/// A pixel costs about as much as so many of a simple pass.
const WORK_A_PIXEL: usize = 64;

pub struct Plan {
    radii: [usize; 3],
    /// Of a tile without its margins.
    sides: [usize; 3],
    packing: Packing,
}

struct Workspace<K> {
    keys: Vec<K>,
    codes: Codes,
    columns: Columns,
    found: Vec<Found>,
    medians: Vec<K>,
    largest: Vec<K>,
}

impl Plan {
    /// Unless the box is too large.
    pub fn new(image: &Image, radii: [usize; 3]) -> Option<Self> {
        // Tiles that are sorted should be small, so that few pixels share a code.
        let with_margins: [usize; 3] = match (image.dtype.size(), radii[0]) {
            (1, _) => [1, 256, 512],
            (_, 0) => [1, 128, 128],
            _ => [16, 32, 64],
        };
        let least = [if image.dtype.size() == 1 { 0 } else { 2 }, 3, 3];
        let sides = std::array::from_fn(|axis| {
            let side = with_margins[axis].saturating_sub(2 * radii[axis]);
            side.max(least[axis] * radii[axis]).clamp(1, image.shape.lengths()[axis])
        });
        let lengths = widened(sides, radii);
        let packing = Packing::new(lengths)?;
        (lengths.iter().product::<usize>() <= MOST_TILE_PIXELS).then_some(Self {
            radii,
            sides,
            packing,
        })
    }

    fn box_pixels(&self) -> usize {
        widened([1; 3], self.radii).iter().product()
    }

    pub fn median<K: Key>(&self, image: &Image, dtype: DType) -> Result<Image> {
        let output = Output::new(dtype, image.shape)?;
        match i16::try_from(self.box_pixels()) {
            Ok(_) => self.fill::<K, i16>(image, &output),
            Err(_) => self.fill::<K, i32>(image, &output),
        }
        Ok(output.finish())
    }

    fn fill<K: Key, C: Count>(&self, image: &Image, output: &Output) {
        let (lengths, sides, widest) =
            (image.shape.lengths(), self.sides, widened(self.sides, self.radii));
        let counts: [usize; 3] = std::array::from_fn(|axis| lengths[axis].div_ceil(sides[axis]));
        let new_workspace = || {
            let space = Workspace {
                keys: filled(K::LOWEST, widest.iter().product()),
                codes: Codes::new::<K>(widest.iter().product(), self.packing),
                columns: Columns::new::<C>(widest[2]),
                found: filled(Found::default(), sides[2]),
                medians: filled(K::LOWEST, sides[2]),
                largest: filled(K::LOWEST, sides[2]),
            };
            (space, Store::new(output, sides[2]))
        };
        let threads = threads::count_for(image.shape.pixels().saturating_mul(WORK_A_PIXEL));
        threads::for_each(
            threads,
            counts.iter().product(),
            new_workspace,
            |(space, store), task| {
                let at =
                    [task / counts[2] / counts[1], task / counts[2] % counts[1], task % counts[2]];
                let tile =
                    std::array::from_fn(|axis| nth_range(at[axis], sides[axis], lengths[axis]));
                self.load(image, &tile, space);
                vectorized!(simd => self.filter::<_, K, C>(simd, image, &tile, space, store));
            },
        );
    }

    /// Takes the tile's codes, with the edge pixels repeated in its margins.
    fn load<K: Key>(&self, image: &Image, tile: &[Range<usize>; 3], space: &mut Workspace<K>) {
        let coding = Coding::<K>::new(image.dtype, Extreme::Maximum);
        let lengths @ [_, height, width] = widened(tile.clone().map(|side| side.len()), self.radii);
        let keys = &mut space.keys[..lengths.iter().product()];
        for (index, line) in keys.chunks_exact_mut(width).enumerate() {
            let [z, y] = [(0, index / height), (1, index % height)].map(|(axis, step)| {
                let back = -(self.radii[axis] as isize);
                clamped(tile[axis].start + step, back, image.shape.lengths()[axis])
            });
            let part = (z * image.shape.height + y, &tile[2], self.radii[2]);
            read_line(image, part, line, |pixels, keys| coding.encode(pixels, keys));
        }
        space.codes.assign(keys, lengths);
    }

    #[inline(always)]
    fn filter<S: Simd, K: Key, C: Count>(
        &self,
        simd: S,
        image: &Image,
        tile: &[Range<usize>; 3],
        Workspace { codes, columns, found, medians, largest, .. }: &mut Workspace<K>,
        store: &mut Store,
    ) {
        let coding = Coding::<K>::new(image.dtype, Extreme::Maximum);
        let [_, height, width] = widened(tile.clone().map(|side| side.len()), self.radii);
        let [box_depth, box_height, box_width] = widened([1; 3], self.radii);
        let (count, last_rank) = (tile[2].len(), self.box_pixels() as u32 - 1);
        let has_nan = coding.is_float() && codes.highest == i32::MAX;
        let row = |z: usize, y: usize| &codes.of_pixel[(z * height + y) * width..][..width];
        for z in 0..tile[0].len() {
            columns.clear();
            for last_y in 0..height {
                interrupt::check();
                for plane in z..z + box_depth {
                    let new = row(plane, last_y);
                    match last_y.checked_sub(box_height) {
                        Some(old) => columns.replace::<S, C>(simd, Some(row(plane, old)), new),
                        None => columns.replace::<S, C>(simd, None, new),
                    }
                }
                let Some(y) = (last_y + 1).checked_sub(box_height) else { continue };
                let far_corner = [z + box_depth - 1, last_y, box_width - 1];
                let corners = [self.packing.place([z, y, 0]), self.packing.place(far_corner)];
                let wanted = [(last_rank / 2, &mut *medians), (last_rank, &mut *largest)];
                for (rank, keys) in wanted.into_iter().take(1 + usize::from(has_nan)) {
                    columns.find::<S, C>(simd, box_width, rank, &mut found[..count]);
                    codes.keys(simd, &found[..count], corners, keys);
                }
                if has_nan {
                    let nans =
                        medians.iter_mut().zip(&*largest).filter(|(_, top)| **top == K::HIGHEST);
                    nans.for_each(|(median, &top)| *median = top);
                }
                let first_row = (tile[0].start + z) * image.shape.height + tile[1].start;
                let start = (first_row + y) * image.shape.width + tile[2].start;
                // SAFETY: tiles do not overlap, and each is given to one thread.
                unsafe { store.put(start, coding.decode(&mut medians[..count]), image.dtype) };
            }
        }
    }
}

fn widened(sides: [usize; 3], radii: [usize; 3]) -> [usize; 3] {
    std::array::from_fn(|axis| sides[axis] + 2 * radii[axis])
}
