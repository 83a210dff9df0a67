//! From runs back to an image, a block at a time so that each pixel is written once.

use std::ops::Range;

use super::bands::Bands;
use crate::cpu::output::Output;
use crate::cpu::{TASK_PIXELS, threads};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::regions::LabelRun;

const BLOCK: usize = 4096;

pub fn paint_objects(bands: &Bands, shape: Shape, values: &[u32]) -> Result<Image> {
    paint(shape, |block, pixels| {
        let first = bands.list.partition_point(|band| band.pixels.end <= pixels.start);
        for band in bands.list[first..].iter().take_while(|band| band.pixels.start < pixels.end) {
            draw(block, &pixels, shape, &band.runs, |run| values[band.object_of(run)]);
        }
    })
}

pub fn paint_runs(shape: Shape, runs: &[LabelRun]) -> Result<Image> {
    paint(shape, |block, pixels| draw(block, &pixels, shape, runs, |run| run.label))
}

/// `fill` gets a block of zeros, and the pixels that it stands for.
fn paint(shape: Shape, fill: impl Fn(&mut [u32], Range<usize>) + Sync) -> Result<Image> {
    let output = Output::new(DType::U32, shape)?;
    let paint_task = |block: &mut [u32; BLOCK], task: Range<usize>| {
        for first in task.clone().step_by(BLOCK) {
            let block = &mut block[..BLOCK.min(task.end - first)];
            block.fill(0);
            fill(block, first..first + block.len());
            // SAFETY: each task is given to one thread.
            unsafe { output.write(first, block) };
        }
    };
    threads::for_each_range(shape.pixels(), TASK_PIXELS, || [0; BLOCK], paint_task);
    Ok(output.finish())
}

fn draw(
    block: &mut [u32],
    pixels: &Range<usize>,
    shape: Shape,
    runs: &[LabelRun],
    value_of: impl Fn(LabelRun) -> u32,
) {
    let end = |run: &LabelRun| run.start(shape) + run.length as usize;
    let rest = &runs[runs.partition_point(|run| end(run) <= pixels.start)..];
    for run in rest.iter().take_while(|run| run.start(shape) < pixels.end) {
        let from = run.start(shape).saturating_sub(pixels.start);
        block[from..end(run).min(pixels.end) - pixels.start].fill(value_of(*run));
    }
}
