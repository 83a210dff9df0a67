//! The watershed. Threads share out the parts of the mask, or else bands of the image.

mod by_bands;
mod by_parts;

use super::around::Around;
use crate::cpu::memory::{collected, pixels};
use crate::cpu::{Cpu, threads};
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::components::{Components, Connectivity};
use crate::primitive::regions::Regions;

/// A pixel costs about as much as so many of a simple pass.
const WORK_A_PIXEL: usize = 16;
/// With fewer seeds in a part, most of it is flooded from other bands, and bands gain nothing.
const FEWEST_SEEDS_FOR_BANDS: usize = 32;

struct Landscape<'a> {
    shape: Shape,
    around: Around,
    heights: &'a [u32],
    mask: Option<&'a [u8]>,
}

impl Landscape<'_> {
    #[inline(always)]
    fn is_inside(&self, index: usize) -> bool {
        self.mask.is_none_or(|mask| mask[index] != 0)
    }
}

/// A pixel of a seed. These sort by their part of the mask, which is 0 outside of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Start {
    part: u32,
    index: u32,
}

/// The image has under 2³² - 1 pixels.
pub fn flood(
    heights: &Image,
    seeds: &Image,
    mask: Option<&Image>,
    connectivity: Connectivity,
) -> Result<Image> {
    let shape = seeds.shape;
    let landscape = Landscape {
        shape,
        around: Around::new(shape, connectivity),
        heights: pixels(heights),
        mask: mask.map(pixels),
    };
    let starts = sorted_starts(seeds, mask, connectivity)?;
    let (dropped, starts) = starts.split_at(starts.partition_point(|start| start.part == 0));
    let parts = collected(starts.chunk_by(|first, second| first.part == second.part));
    let threads = threads::count_for(shape.pixels() * WORK_A_PIXEL);
    let largest = parts.iter().map(|part| part.len()).max().unwrap_or(0);
    if threads > 1 && largest >= FEWEST_SEEDS_FOR_BANDS && 2 * largest > starts.len() {
        by_bands::flood(&landscape, pixels(seeds), threads)
    } else {
        by_parts::flood(&landscape, seeds, &parts, dropped, threads)
    }
}

fn sorted_starts(
    seeds: &Image,
    mask: Option<&Image>,
    connectivity: Connectivity,
) -> Result<Vec<Start>> {
    let parts = mask.map(|mask| Cpu.components(mask, connectivity)).transpose()?;
    let parts = parts.as_ref().map(pixels::<u32>);
    let (shape, runs) = (seeds.shape, Cpu.fetch_runs(&Cpu.find_objects(seeds, false)?)?);
    let indices =
        runs.iter().flat_map(|run| run.start(shape)..run.start(shape) + run.length as usize);
    let start =
        |index: usize| Start { part: parts.map_or(1, |parts| parts[index]), index: index as u32 };
    let mut starts = collected(indices.map(start));
    starts.sort_unstable();
    Ok(starts)
}
