//! Mixing colours, a block of pixels at a time.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Cpu;
use super::convert::convert;
use super::map::math::log;
use super::memory::{Scratch, pixels};
use super::output::{Output, Store};
use super::simd::prefetch_after;
use super::threads::{self, nth_range};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::colours::{Colours, Densities, Mixing};

const BLOCK: usize = 1024;
const BLOCKS_A_TASK: usize = 32;

impl Colours for Cpu {
    fn mix_colours(&self, image: &Image, mixing: &Mixing, dtype: DType) -> Result<Image> {
        let ([frames, count, colours], rows) = (image.shape.lengths(), mixing.weights.len());
        let output = Output::new(dtype, Shape { depth: frames, height: rows, width: count })?;
        let (source, size) = (pixels::<u8>(image), colours * image.dtype.size());
        let tasks = count.div_ceil(BLOCK * BLOCKS_A_TASK);
        let new_workspace =
            || ([4, 3, 1].map(|n| Scratch::new::<f32>(n * BLOCK)), Store::new(&output, BLOCK));
        let threads = threads::count_for(image.shape.pixels());
        threads::for_each(threads, frames * tasks, new_workspace, |(scratch, store), task| {
            let [floats, planes, mixed] = scratch.each_mut().map(Scratch::get_mut::<f32>);
            let (frame, part) =
                (task / tasks, nth_range(task % tasks, BLOCK * BLOCKS_A_TASK, count));
            for first in part.clone().step_by(BLOCK) {
                let length = BLOCK.min(part.end - first);
                let own = &source[(frame * count + first) * size..][..length * size];
                prefetch_after(own, own.len());
                convert(
                    own,
                    image.dtype,
                    cast_slice_mut(&mut floats[..length * colours]),
                    DType::F32,
                );
                match colours {
                    3 => separate::<3>(floats, planes),
                    _ => separate::<4>(floats, planes),
                }
                mixing.densities.inspect(|&densities| take_logarithms(planes, densities));
                for (row, &weights) in mixing.weights.iter().enumerate() {
                    mix(planes, weights, mixing, mixed);
                    let start = (frame * rows + row) * count + first;
                    // SAFETY: each block is given to one thread.
                    unsafe { store.put_at_once(start, cast_slice(&mixed[..length]), DType::F32) };
                }
            }
        });
        Ok(output.finish())
    }
}

fn separate<const COLOURS: usize>(floats: &[f32], planes: &mut [f32]) {
    let [reds, greens, blues] = planes.as_chunks_mut::<BLOCK>().0 else { unreachable!() };
    let pixels = &floats.as_chunks::<COLOURS>().0[..BLOCK];
    vectorized!(_ => for at in 0..BLOCK {
        (reds[at], greens[at], blues[at]) = (pixels[at][0], pixels[at][1], pixels[at][2]);
    });
}

fn take_logarithms(values: &mut [f32], densities: Densities) {
    vectorized!(_ => {
        let Densities { scale, darkest } = densities;
        for value in values.iter_mut() {
            let light = if *value * scale < darkest { darkest } else { *value * scale };
            *value = log(if light > f32::MAX { f32::MAX } else { light });
        }
    });
}

fn mix(planes: &[f32], [red, green, blue]: [f32; 3], mixing: &Mixing, mixed: &mut [f32]) {
    let [reds, greens, blues] = planes.as_chunks::<BLOCK>().0 else { unreachable!() };
    let (offset, mixed) = (mixing.offset, &mut mixed[..BLOCK]);
    let least = if mixing.densities.is_some() { 0.0 } else { f32::NEG_INFINITY };
    vectorized!(_ => for at in 0..BLOCK {
        let sum = blue.mul_add(blues[at], green.mul_add(greens[at], red.mul_add(reds[at], offset)));
        mixed[at] = if sum <= least { least } else { sum };
    });
}
