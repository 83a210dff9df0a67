//! Reconstruction and the watershed, which any order of work brings to the same end; see
//! `kernels/propagate/relax.cl`.

use super::tiles::{Outcome, Rounds, Tiling};
use crate::dtype::DType;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::buffer::Buffer;
use crate::gpu::runs::shape_arguments;
use crate::gpu::runtime::{Argument, GROUP_SIZE};
use crate::gpu::source::{Source, kernel_file};
use crate::image::{Image, Shape};
use crate::primitive::components::Connectivity;

/// The work in tiles after which a reconstruction sweeps again, in passes over all of them.
const PASSES_BETWEEN_SWEEPS: usize = 4;
/// A thread's share of a line in a sweep, unless the line is too long for that.
const SPAN: usize = 8;
const LONGEST_SPAN: usize = 1024;
/// Across rows, a group sweeps at least so many lines side by side, which fill a sector of memory.
const FEWEST_COLUMNS: usize = 8;

/// As large as local memory allows, at ten bytes a pixel.
fn tiling(shape: Shape) -> Tiling {
    Tiling { core: if shape.depth == 1 { [1, 44, 64] } else { [10, 12, 16] }, rounds_awake: 1 }
}

fn specialised(source: Source, shape: Shape, connectivity: Connectivity) -> Source {
    let has_diagonals = connectivity == Connectivity::Box;
    tiling(shape).specialise(source).define("HAS_DIAGONALS", u8::from(has_diagonals))
}

pub fn reconstruct(
    gpu: &Gpu,
    start: &Image,
    ceiling: &Image,
    connectivity: Connectivity,
) -> Result<Image> {
    let shape = start.shape;
    let source = kernel_file!(
        "propagate/team.h",
        "propagate/resting.h",
        "propagate/neighbours.h",
        "propagate/reconstruct.cl",
        "propagate/relax.cl"
    );
    let source = specialised(source, shape, connectivity);
    let mut copies = [gpu.duplicate(start)?, gpu.new_image(DType::U32, shape)?];
    loop {
        for axis in (0..3).rev().filter(|&axis| shape.lengths()[axis] > 1) {
            sweep(gpu, &source, &copies[0], ceiling, axis)?;
        }
        let mut rounds = Rounds::new(gpu, shape, tiling(shape))?;
        rounds.most_passes = PASSES_BETWEEN_SWEEPS;
        let ceiling = |_| vec![ceiling.into()];
        if rounds.run((&source, "relax_tiles"), &mut copies, ceiling)? == Outcome::AtRest {
            let [result, _] = copies;
            return Ok(result);
        }
    }
}

fn sweep(gpu: &Gpu, source: &Source, values: &Image, ceiling: &Image, axis: usize) -> Result<()> {
    let lengths = values.shape.lengths();
    let (length, stride) = (lengths[axis], lengths[axis + 1..].iter().product::<usize>());
    let lines = values.shape.pixels() / length;
    let (stretches, span) = if gpu.has_warps {
        let most = GROUP_SIZE / stride.next_power_of_two().min(FEWEST_COLUMNS);
        let stretches = length.div_ceil(SPAN).next_power_of_two().min(most);
        (stretches, length.div_ceil(stretches).min(LONGEST_SPAN))
    } else {
        (1, length)
    };
    let pieces = length.div_ceil(stretches * span);
    let arguments = [
        values.into(),
        ceiling.into(),
        Argument::long(lines),
        Argument::int(length),
        Argument::long(stride),
        Argument::int(stretches),
        Argument::int(span),
        Argument::int(pieces),
    ];
    gpu.launch(source, "sweep_lines", lines.div_ceil(GROUP_SIZE / stretches) * pieces, &arguments)
}

/// The image has under 2³² - 1 pixels.
pub fn watershed(
    gpu: &Gpu,
    heights: &Image,
    seeds: &Image,
    mask: Option<&Image>,
    connectivity: Connectivity,
) -> Result<Image> {
    let (shape, pixels) = (seeds.shape, seeds.shape.pixels());
    let source = kernel_file!(
        "propagate/team.h",
        "propagate/resting.h",
        "propagate/neighbours.h",
        "propagate/watershed.cl",
        "propagate/relax.cl"
    );
    let source = specialised(source, shape, connectivity);
    let mut costs = [gpu.memory.allocate(8 * pixels)?, gpu.memory.allocate(8 * pixels)?];
    Rounds::new(gpu, shape, tiling(shape))?.run((&source, "relax_tiles"), &mut costs, |_| {
        let has_mask = Argument::flag(mask.is_some());
        vec![heights.into(), seeds.into(), mask.unwrap_or(seeds).into(), has_mask]
    })?;

    // Each buffer of costs goes on to hold pointers.
    let [costs, parents] = costs;
    let images = [(&costs).into(), seeds.into(), (&parents).into()];
    let arguments = [&images[..], &shape_arguments(shape), &[Argument::int(pixels)]].concat();
    gpu.launch(&source, "find_parents", pixels.div_ceil(GROUP_SIZE), &arguments)?;
    labels_at_roots(gpu, &source, [parents, costs], seeds)
}

/// The first buffer holds each pixel's parent, and the second is spare.
fn labels_at_roots(
    gpu: &Gpu,
    source: &Source,
    mut pointers: [Buffer; 2],
    seeds: &Image,
) -> Result<Image> {
    let (labels, pixels) = (gpu.new_image(DType::U32, seeds.shape)?, seeds.shape.pixels());
    loop {
        let flag = gpu.memory.zeroed(4)?;
        let [parents, ancestors] = pointers.each_ref().map(Argument::from);
        let count = Argument::int(pixels);
        let arguments = [parents, ancestors, seeds.into(), (&labels).into(), count, (&flag).into()];
        gpu.launch(source, "follow_parents", pixels.div_ceil(GROUP_SIZE), &arguments)?;
        let mut is_unfinished = [0u32];
        flag.read(&mut is_unfinished)?;
        if is_unfinished == [0] {
            return Ok(labels);
        }
        pointers.swap(0, 1);
    }
}
