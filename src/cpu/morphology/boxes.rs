//! Boxes. In 2D a whole top hat is one sweep over the image; z takes a sweep of its own.

use bytemuck::{cast_slice, cast_slice_mut};

use super::sliding::Sliding;
use crate::cpu::keys::{Coding, Key};
use crate::cpu::neighbourhood::{Rows, Tile, Tiling, widened};
use crate::cpu::output::{Output, Store};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::interrupt;
use crate::primitive::morphology::Extreme;

/// The blocks of rows should stay in L2.
const BLOCK_BYTES: usize = 256 << 10;

pub fn filter<K: Key>(
    image: &Image,
    radii: [usize; 3],
    steps: &[Extreme],
    gives_residue: bool,
    dtype: DType,
) -> Result<Image> {
    let (shape, original) = (image.shape, gives_residue.then_some(image));
    let [z, y, x] = std::array::from_fn(|axis| radii[axis].min(shape.lengths()[axis] - 1));
    let in_plane = |source: &Image, steps, original, dtype| {
        Sweep { source, reach: [y, x], steps, original }.run::<K>(dtype)
    };
    if z == 0 {
        return in_plane(image, steps, original, dtype);
    }
    // Seen as one plane whose rows are the image's planes, z is just another y.
    let stack = Shape { depth: 1, height: shape.depth, width: shape.height * shape.width };
    let planes = in_plane(image, &steps[..1], None, image.dtype)?.viewed_as(stack)?;
    let in_depth = Sweep { source: &planes, reach: [z, 0], steps, original: None };
    if steps.len() == 1 {
        return in_depth.run::<K>(dtype)?.viewed_as(shape);
    }
    in_plane(&in_depth.run::<K>(image.dtype)?.viewed_as(shape)?, &steps[1..], original, dtype)
}

struct Sweep<'a> {
    source: &'a Image,
    /// Down and along the rows.
    reach: [usize; 2],
    steps: &'a [Extreme],
    /// The image to take the difference with.
    original: Option<&'a Image>,
}

impl Sweep<'_> {
    fn run<K: Key>(&self, dtype: DType) -> Result<Image> {
        let ([down, along], steps) = (self.reach, self.steps.len());
        let output = Output::new(dtype, self.source.shape)?;
        let row_bytes = (BLOCK_BYTES / steps / (2 * down + 1)).clamp(512, 2048);
        let widest = (row_bytes / size_of::<K>()).max(8 * steps * along);
        let tiling = Tiling::new(self.source.shape, widest, 2 * steps * down, 2 * steps);
        let new_workspace = || {
            let stage = |later| Sliding::new::<K>(self.reach, tiling.strip + 2 * later * along);
            ((0..steps).rev().map(stage).collect::<Vec<_>>(), Store::new(&output, tiling.strip))
        };
        tiling
            .for_each(new_workspace, |(stages, store), tile| self.tile::<K>(&tile, stages, store));
        Ok(output.finish())
    }

    /// Outside the image, each stage gets the lowest key, which is as good as repeating the edge.
    fn tile<K: Key>(&self, tile: &Tile, stages: &mut [Sliding], store: &mut Store) {
        let (Shape { height, width, .. }, [down, along]) = (self.source.shape, self.reach);
        let coding = |step: usize| Coding::<K>::new(self.source.dtype, self.steps[step]);
        let (count, last, delay) = (tile.columns.len(), stages.len() - 1, stages.len() * down);
        let (source, original) = (Rows::of(self.source), self.original.map(Rows::of));
        for turn in 0..tile.rows.len() + 2 * delay {
            if turn % 16 == 15 {
                interrupt::check();
            }
            for step in (0..stages.len()).take_while(|step| turn >= 2 * step * down) {
                let (earlier, rest) = stages.split_at_mut(step);
                let margin = (last + 1 - step) * along;
                let (stage, length) = (&mut rest[0], count + 2 * (margin - along));
                let input = stage.input::<K>(length);
                match (tile.rows.start + turn).checked_sub(delay + step * down) {
                    Some(y) if y < height => {
                        let present = widened(&tile.columns, margin, width);
                        let first = present.start + margin - tile.columns.start;
                        let inside = first..first + present.len();
                        input[..inside.start].fill(K::LOWEST);
                        input[inside.end..].fill(K::LOWEST);
                        if let [before] = earlier {
                            let keys = &before.result(inside.end)[first..];
                            coding(0).reverse(keys, &mut input[inside]);
                        } else {
                            let pixels = source.part_of_strip(tile.plane * height + y, present);
                            coding(0).encode(pixels, &mut input[inside]);
                        }
                    }
                    _ => input.fill(K::LOWEST),
                }
                stage.push::<K>(length);
            }
            let Some(done) = turn.checked_sub(2 * delay) else { continue };
            let row = tile.plane * height + tile.rows.start + done;
            let values = coding(last).decode(stages[last].result(count));
            if let Some(original) = original {
                take_difference(
                    values,
                    original.part(row, tile.columns.clone()),
                    self.source.dtype,
                );
            }
            // SAFETY: tiles do not overlap, and each is given to one thread.
            unsafe {
                store.put_at_once(row * width + tile.columns.start, values, self.source.dtype)
            };
        }
    }
}

fn take_difference(filtered: &mut [u8], original: &[u8], dtype: DType) {
    fn each<T: bytemuck::Pod>(filtered: &mut [u8], original: &[u8], gap: impl Fn(T, T) -> T) {
        let (filtered, original): (&mut [T], &[T]) =
            (cast_slice_mut(filtered), cast_slice(original));
        vectorized!(_ => for (value, &original) in filtered.iter_mut().zip(original) {
            *value = gap(*value, original);
        });
    }
    match dtype {
        DType::U8 => each(filtered, original, u8::abs_diff),
        DType::U16 => each(filtered, original, u16::abs_diff),
        _ => each(filtered, original, |a: f32, b| (a - b).abs()),
    }
}
