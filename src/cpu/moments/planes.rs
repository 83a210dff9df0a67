//! A box along x and y in one sweep. Each level down the rows keeps only those that the next needs.

use std::collections::VecDeque;

use bytemuck::{cast_slice, cast_slice_mut};

use super::merge::{Ending, Groups, Term};
use super::outputs;
use crate::cpu::convert::convert;
use crate::cpu::neighbourhood::{Rows, Tiling, clamped};
use crate::cpu::output::{Output, Store};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::interrupt;
use crate::primitive::moments::{Level, levels};

/// Beyond it, the margins of a tile would cost more than a second pass does.
pub const LARGEST_RADIUS: usize = 128;
/// The rows that are kept should stay in L2.
const RING_FLOATS: usize = 64 << 10;
/// A level takes up to this many single rows.
const MOST_SINGLES: usize = 7;

/// Lines of groups, the newest first.
struct Ring<const P: usize>(VecDeque<Groups<P>>);

impl<const P: usize> Ring<P> {
    fn new(rows: usize, length: usize) -> Self {
        Self((0..rows).map(|_| Groups::new(length)).collect())
    }

    /// The oldest line, as the newest.
    fn next(&mut self) -> &mut Groups<P> {
        self.0.rotate_right(1);
        &mut self.0[0]
    }
}

struct Sweep<const P: usize> {
    pixels: Groups<1>,
    /// The levels along a row but the last, in turns.
    across: Ring<P>,
    /// Whole rows, and then the groups of each level down them.
    down: Vec<Ring<P>>,
    terms: Vec<Term>,
}

/// The final result, or else an image for each part of the groups.
pub fn filter<const P: usize>(
    image: &Image,
    [down, along]: [usize; 2],
    ending: Option<(Ending, DType)>,
) -> Result<Vec<Image>> {
    let (shape, source, outputs) =
        (image.shape, Rows::of(image), outputs::<P>(image.shape, ending)?);
    let (levels_along, levels_down) = (levels(along), levels(down));
    let widest = (RING_FLOATS / P / (2 * down + MOST_SINGLES)).min(2048 / P).max(4 * along);
    let tiling = Tiling::new(shape, widest, 2 * down, 4 * P);
    let new_workspace = || {
        let stores = outputs.iter().map(|output| Store::new(output, tiling.strip));
        (Sweep::<P>::new(&levels_down, tiling.strip, along), stores.collect::<Vec<_>>())
    };
    tiling.for_each(new_workspace, |(sweep, stores), tile| {
        let count = tile.columns.len();
        for step in 0..tile.rows.len() + 2 * down {
            if step % 16 == 0 {
                interrupt::check();
            }
            let y = clamped(tile.rows.start + step, -(down as isize), shape.height);
            let part = (tile.plane * shape.height + y, &tile.columns, along);
            source.read(part, sweep.pixels.part(0), |from, to| {
                convert(from, image.dtype, cast_slice_mut(to), DType::F32)
            });
            sweep.merge_along(&levels_along, count + 2 * along);
            let Some(result) = sweep.merge_down(&levels_down, step + 1, count) else { continue };
            let row = tile.plane * shape.height + tile.rows.start + step - 2 * down;
            for (index, store) in stores.iter_mut().enumerate() {
                let values = match ending {
                    Some((ending, _)) => result.finish(ending, count),
                    None => &result.part(index)[..count],
                };
                let start = row * shape.width + tile.columns.start;
                // SAFETY: tiles do not overlap, and each is given to one thread.
                unsafe { store.put_at_once(start, cast_slice(values), DType::F32) };
            }
        }
    });
    Ok(outputs.into_iter().map(Output::finish).collect())
}

impl<const P: usize> Sweep<P> {
    fn new(levels: &[Level], strip: usize, margin: usize) -> Self {
        let between = levels.windows(2).map(|pair| pair[1].width - pair[0].width + 1);
        let heights = [levels[0].width.max(3)].into_iter().chain(between).chain([1]);
        Self {
            pixels: Groups::new(strip + 2 * margin),
            across: Ring::new(2, strip + 2 * margin),
            down: heights.map(|rows| Ring::new(rows, strip)).collect(),
            terms: Vec::new(),
        }
    }

    fn merge_along(&mut self, levels: &[Level], pixels: usize) {
        for (index, level) in levels.iter().enumerate() {
            self.terms.clear();
            self.terms.extend(level.merges.iter().map(|&merge| match merge.place {
                [offset, 1] => self.across.0[0].term(offset as usize, merge),
                [offset, _] => Term { pitch: None, ..self.pixels.term(offset as usize, merge) },
            }));
            let ring = if index + 1 == levels.len() { &mut self.down[0] } else { &mut self.across };
            // SAFETY: no term reaches beyond `pixels`, but for the block that groups have room for.
            unsafe { ring.next().merge(&self.terms, pixels + 1 - level.width) };
        }
    }

    /// Makes the groups that end at the newest of so many rows, and gives the widest if it is whole.
    fn merge_down(
        &mut self,
        levels: &[Level],
        rows: usize,
        count: usize,
    ) -> Option<&mut Groups<P>> {
        let mut narrower = 0;
        for (index, level) in levels.iter().enumerate() {
            if rows < level.width {
                return None;
            }
            self.terms.clear();
            self.terms.extend(level.merges.iter().map(|&merge| {
                let (ring, height) = if merge.place[1] == 1 { (index, narrower) } else { (0, 1) };
                self.down[ring].0[level.width - merge.place[0] as usize - height].term(0, merge)
            }));
            // SAFETY: all these lines have room for a strip.
            unsafe { self.down[index + 1].next().merge(&self.terms, count) };
            narrower = level.width;
        }
        self.down.last_mut()?.0.front_mut()
    }
}
