//! Rounds over the tiles of an image, until all of them rest; see `kernels/propagate/resting.h`.

use bytemuck::{Pod, Zeroable};

use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::buffer::Buffer;
use crate::gpu::runs::shape_arguments;
use crate::gpu::runtime::Argument;
use crate::gpu::source::Source;
use crate::image::Shape;

/// A larger image takes several launches a round, so that none meets a display's watchdog.
const TILES_A_LAUNCH: usize = 1 << 14;
/// Between two looks at the progress, there are at least and at most so many rounds.
const FEWEST_ROUNDS: u32 = 2;
const MOST_ROUNDS: u32 = 64;
const STAMP_BYTES: usize = 3 * size_of::<u32>();

#[derive(Clone, Copy)]
pub struct Tiling {
    /// The pixels that a tile owns, along z, y and x.
    pub core: [usize; 3],
    /// A tile rests once nothing near it has changed for so many rounds.
    pub rounds_awake: u32,
}

impl Tiling {
    pub fn specialise(self, source: Source) -> Source {
        let [depth, height, width] = self.core;
        source
            .in_runs(1)
            .define("IS_STACK", u8::from(depth > 1))
            .define("CORE_DEPTH", depth)
            .define("CORE_HEIGHT", height)
            .define("CORE_WIDTH", width)
            .define("ROUNDS_AWAKE", self.rounds_awake)
    }
}

#[derive(Clone, Copy, Zeroable, Pod)]
#[repr(C)]
struct Progress {
    woken: u32,
    visits: u32,
}

#[derive(PartialEq)]
pub enum Outcome {
    AtRest,
    /// The limit on the rounds or the work came first.
    Unfinished,
}

pub struct Rounds<'a> {
    gpu: &'a Gpu,
    shape: Shape,
    grid: Shape,
    rounds_awake: u32,
    stamps: [Buffer; 2],
    progress: Buffer,
    done: u32,
    /// The rounds after which to stop.
    pub most_rounds: u32,
    /// The work after which to stop, in passes over all tiles.
    pub most_passes: usize,
}

impl<'a> Rounds<'a> {
    pub fn new(gpu: &'a Gpu, shape: Shape, tiling: Tiling) -> Result<Self> {
        let [depth, height, width] =
            std::array::from_fn(|axis| shape.lengths()[axis].div_ceil(tiling.core[axis]));
        let grid = Shape { depth, height, width };
        let stamps = || gpu.memory.zeroed(STAMP_BYTES * grid.pixels());
        Ok(Self {
            gpu,
            shape,
            grid,
            rounds_awake: tiling.rounds_awake,
            stamps: [stamps()?, stamps()?],
            progress: gpu.memory.zeroed(size_of::<Progress>())?,
            done: 0,
            most_rounds: u32::MAX,
            most_passes: usize::MAX,
        })
    }

    /// The kernel takes `TILE_PARAMETERS`, the two copies, and what `further` gives for the round.
    /// Afterwards the first copy holds the result.
    pub fn run<T>(
        mut self,
        (source, kernel): (&Source, &str),
        copies: &mut [T; 2],
        further: impl Fn(u32) -> Vec<Argument>,
    ) -> Result<Outcome>
    where
        for<'b> &'b T: Into<Argument>,
    {
        loop {
            // At most about a quarter of the rounds come after the end.
            for _ in 0..(self.done / 4).clamp(FEWEST_ROUNDS, MOST_ROUNDS) {
                let own = [copies.each_ref().map(Into::into).to_vec(), further(self.done)];
                self.launch_round((source, kernel), &own.concat())?;
                copies.swap(0, 1);
                if self.done == self.most_rounds {
                    return Ok(Outcome::Unfinished);
                }
            }
            let mut progress = [Progress::zeroed()];
            self.progress.read(&mut progress)?;
            let [Progress { woken, visits }] = progress;
            if self.done - woken >= self.rounds_awake {
                return Ok(Outcome::AtRest);
            }
            if visits as usize / self.grid.pixels() >= self.most_passes {
                return Ok(Outcome::Unfinished);
            }
        }
    }

    fn launch_round(&mut self, (source, kernel): (&Source, &str), own: &[Argument]) -> Result<()> {
        let tiles = self.grid.pixels();
        for first in (0..tiles).step_by(TILES_A_LAUNCH) {
            let arguments = [
                &shape_arguments(self.shape)[..],
                &shape_arguments(self.grid),
                &[Argument::int(first), Argument::Bits32(self.done)],
                &self.stamps.each_ref().map(Argument::from),
                &[(&self.progress).into()],
                own,
            ];
            let groups = TILES_A_LAUNCH.min(tiles - first);
            self.gpu.launch(source, kernel, groups, &arguments.concat())?;
        }
        self.stamps.swap(0, 1);
        self.done += 1;
        Ok(())
    }
}
