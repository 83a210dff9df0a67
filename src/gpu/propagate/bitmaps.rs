//! Growth and thinning, whose steps have a fixed order; see `kernels/propagate/bit_rows.h`.

use super::tiles::{Rounds, Tiling};
use crate::dtype::DType;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::runtime::{Argument, GROUP_SIZE};
use crate::gpu::source::{Source, kernel_file};
use crate::image::{Image, Shape};

/// With its margins, a core has a row for each thread, or four in a stack.
struct BitTiling {
    tiling: Tiling,
    margin_z: usize,
    margin_y: usize,
}

/// Growth takes up to as many steps in a round as its margins are wide.
const GROWTH_IN_PLANE: BitTiling =
    BitTiling { tiling: Tiling { core: [1, 224, 32], rounds_awake: 1 }, margin_z: 0, margin_y: 16 };
const GROWTH_IN_STACK: BitTiling =
    BitTiling { tiling: Tiling { core: [16, 16, 32], rounds_awake: 1 }, margin_z: 8, margin_y: 8 };

/// Thinning peels each side once in `rounds_awake` rounds.
const THINNING_IN_PLANE: BitTiling =
    BitTiling { tiling: Tiling { core: [1, 240, 32], rounds_awake: 1 }, margin_z: 0, margin_y: 8 };
const THINNING_IN_STACK: BitTiling =
    BitTiling { tiling: Tiling { core: [24, 16, 32], rounds_awake: 3 }, margin_z: 4, margin_y: 8 };

impl BitTiling {
    fn specialise(&self, source: Source) -> Source {
        let source = self.tiling.specialise(source);
        source.define("MARGIN_Z", self.margin_z).define("MARGIN_Y", self.margin_y)
    }
}

/// A row is cut from three words, wherever it starts.
fn bitmap_bytes(shape: Shape) -> usize {
    4 * (shape.pixels().div_ceil(32) + 2)
}

/// The steps of growth in each round. All but the last take an even number.
struct Schedule {
    total: u32,
    first: u32,
    further: u32,
    rounds: u32,
}

impl Schedule {
    /// Dense seeds fill the image in the first few steps, where wide margins would only repeat
    /// work. So the first round is short, unless one would do for all.
    fn new(total: u32, most_a_round: u32) -> Self {
        let first = if total <= most_a_round { total } else { most_a_round / 2 };
        let rounds = 1 + (total - first).div_ceil(most_a_round);
        Self { total, first, further: most_a_round, rounds }
    }

    fn steps_in(&self, round: u32) -> u32 {
        match round.checked_sub(1) {
            None => self.first,
            Some(earlier) => self.further.min(self.total - self.first - earlier * self.further),
        }
    }
}

pub fn grow(gpu: &Gpu, seeds: &Image, mask: Option<&Image>, most_steps: u32) -> Result<Image> {
    let (shape, labels) = (seeds.shape, gpu.duplicate(seeds)?);
    if most_steps == 0 {
        return Ok(labels);
    }
    let layout = if shape.depth == 1 { GROWTH_IN_PLANE } else { GROWTH_IN_STACK };
    let source = layout.specialise(kernel_file!(
        "propagate/team.h",
        "propagate/resting.h",
        "propagate/bit_rows.h",
        "propagate/grow.cl"
    ));
    let bytes = bitmap_bytes(shape);
    let bitmap = || gpu.memory.allocate(bytes);
    let (mut reached, allowed) = ([bitmap()?, bitmap()?], bitmap()?);
    let arguments = [
        seeds.into(),
        mask.unwrap_or(seeds).into(),
        Argument::flag(mask.is_some()),
        Argument::long(shape.pixels()),
        (&reached[0]).into(),
        (&reached[1]).into(),
        (&allowed).into(),
        Argument::long(bytes),
    ];
    gpu.launch(&source, "pack_seeds", bytes.div_ceil(GROUP_SIZE), &arguments)?;

    let schedule = Schedule::new(most_steps, layout.margin_y as u32);
    let mut rounds = Rounds::new(gpu, shape, layout.tiling)?;
    rounds.most_rounds = schedule.rounds;
    rounds.run((&source, "grow_labels"), &mut reached, |round| {
        vec![(&allowed).into(), (&labels).into(), Argument::Bits32(schedule.steps_in(round))]
    })?;
    Ok(labels)
}

pub fn thin(gpu: &Gpu, mask: &Image) -> Result<Image> {
    let (shape, pixels) = (mask.shape, Argument::long(mask.shape.pixels()));
    let (layout, sides) =
        if shape.depth == 1 { (THINNING_IN_PLANE, 4) } else { (THINNING_IN_STACK, 6) };
    let source = layout
        .specialise(kernel_file!(
            "propagate/team.h",
            "propagate/resting.h",
            "propagate/bit_rows.h",
            "propagate/thin.cl"
        ))
        .define("SIDES_A_ROUND", sides / layout.tiling.rounds_awake);
    let bytes = bitmap_bytes(shape);
    let groups = bytes.div_ceil(GROUP_SIZE);
    let mut background = [gpu.memory.allocate(bytes)?, gpu.memory.allocate(bytes)?];
    let [first, second] = background.each_ref().map(Argument::from);
    let arguments = [mask.into(), pixels, first, second, Argument::long(bytes)];
    gpu.launch(&source, "pack_background", groups, &arguments)?;

    let rounds = Rounds::new(gpu, shape, layout.tiling)?;
    rounds.run((&source, "peel_sides"), &mut background, |_| Vec::new())?;
    let skeleton = gpu.new_image(DType::U8, shape)?;
    let arguments = [(&background[0]).into(), (&skeleton).into(), pixels];
    gpu.launch(&source, "unpack_skeleton", groups, &arguments)?;
    Ok(skeleton)
}
