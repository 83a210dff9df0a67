//! A large footprint, by sorting what each tile of results can see. `kernels/sorted_tiles.cl`
//! describes the method.

use super::Job;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::runs::shape_arguments;
use crate::gpu::runtime::{Argument, GROUP_SIZE};
use crate::gpu::slabs::Work;
use crate::gpu::source::kernel_file;
use crate::image::Image;
use crate::primitive::footprint::Footprint;
use crate::primitive::rank::Pick;

/// The results of a thread along x.
const WORD_BITS: usize = 32;
/// The entries that a thread sorts. An odd number keeps threads in different banks.
const OWN_ENTRIES: usize = 9;
const CHUNK: usize = OWN_ENTRIES * GROUP_SIZE;
/// A list is sorted in whole shares, and walked 16 entries at a time.
const LIST_STEP: usize = OWN_ENTRIES * 16;
/// One thread walks a list, and must be done in a fraction of a second.
const LONGEST_LIST: usize = 1 << 20;
/// The bits that the counters may have. Each is a kernel of its own.
const PLANES: [u32; 3] = [8, 12, 20];
/// Enough lists at a time to keep the largest GPUs busy.
const LIST_BYTES: u64 = 256 << 20;

/// All arrays are for z, y and x.
pub struct Tiling {
    /// The results of a tile.
    sides: [usize; 3],
    reach: [usize; 3],
    tiles: usize,
    list_length: usize,
    /// A rough count of the instructions for a tile.
    steps: u64,
}

impl Tiling {
    /// Larger tiles sort each pixel fewer times, but have longer lists to walk.
    pub(super) fn cheapest(job: Job) -> Option<Self> {
        let lengths = job.image.shape.lengths();
        let sides = |axis: usize, shortest: usize| {
            let doubling = (0..9).map(move |power| shortest << power);
            doubling
                .take_while(move |&side| side == shortest || side < 2 * lengths[axis])
                .map(move |side| side.min(lengths[axis]))
        };
        let all = sides(0, 1).flat_map(|z| {
            sides(1, 1).flat_map(move |y| sides(2, WORD_BITS).map(move |x| [z, y, x]))
        });
        all.filter_map(|sides| Self::new(job, sides)).min_by_key(Self::all_steps)
    }

    fn new(job: Job, sides: [usize; 3]) -> Option<Self> {
        let lengths = job.image.shape.lengths();
        // Only a median repeats the edges.
        let reach = std::array::from_fn(|axis| match job.pick {
            Pick::Median => job.footprint.radii[axis],
            Pick::Mode => job.footprint.radii[axis].min(lengths[axis] - 1),
        });
        let seen: usize = (0..3).map(|axis| sides[axis] + 2 * reach[axis]).product();
        let list_length = seen.next_multiple_of(LIST_STEP);
        let tiles = (0..3).map(|axis| lengths[axis].div_ceil(sides[axis])).product();
        let mut tiling = Self { sides, reach, tiles, list_length, steps: 0 };
        // A group's idle threads still take up room.
        let sorting = (list_length + list_length.next_multiple_of(CHUNK)) / 2;
        let sorting = sorting * 22 * list_length.ilog2() as usize;
        let walking =
            list_length * tiling.threads() * if job.pick == Pick::Median { 11 } else { 30 };
        tiling.steps = (sorting + walking) as u64;
        (list_length < LONGEST_LIST && u32::try_from(tiles).is_ok()).then_some(tiling)
    }

    pub fn all_steps(&self) -> u64 {
        self.steps.saturating_mul(self.tiles as u64)
    }

    fn threads(&self) -> usize {
        self.sides[0] * self.sides[1] * self.sides[2].div_ceil(WORD_BITS)
    }

    /// How far a tile's last thread lies from its first.
    fn last_thread(&self) -> [usize; 3] {
        [self.sides[0] - 1, self.sides[1] - 1, (self.sides[2] - 1) / WORD_BITS * WORD_BITS]
    }

    /// The table has a place for each offset from a thread to a pixel that its tile sees.
    fn table_sides(&self) -> [usize; 3] {
        std::array::from_fn(|axis| {
            self.sides[axis] + 2 * self.reach[axis] + self.last_thread()[axis]
        })
    }

    /// For each offset, the results of a thread whose footprint holds that pixel. Neighbouring
    /// threads differ in y, so that varies fastest, and then z. Zeros follow for `nowhere`.
    fn members(&self, footprint: &Footprint) -> Vec<u32> {
        let ([depth, height, width], last) = (self.table_sides(), self.last_thread());
        let centre: [usize; 3] = std::array::from_fn(|axis| last[axis] + self.reach[axis]);
        let reaches: Vec<_> = (0..depth * height)
            .map(|row| {
                footprint
                    .reach((row / height).abs_diff(centre[0]), (row % height).abs_diff(centre[1]))
            })
            .collect();
        let below = |bit: isize| ((1u64 << bit.clamp(0, WORD_BITS as isize)) - 1) as u32;
        let mut members = Vec::new();
        for bit in (0..width).map(|x| x as isize - centre[2] as isize) {
            let within =
                |reach: usize| below(bit + reach as isize + 1) & !below(bit - reach as isize);
            members.extend(reaches.iter().map(|reach| reach.map_or(0, within)));
        }
        members.resize(members.len() + (last[2] * depth + last[0]) * height + last[1] + 1, 0);
        members
    }
}

impl Gpu {
    pub(super) fn pick_from_sorted_tiles(&self, job: Job, tiling: &Tiling) -> Result<Image> {
        let (shape, length) = (job.image.shape, tiling.list_length);
        let (table_sides, pixels) = (tiling.table_sides(), job.footprint.pixels() as usize);
        let (nowhere, rank): (usize, _) = (table_sides.iter().product(), pixels / 2 + 1);
        let fits_a_word = nowhere + 1 < 1 << (32 - 8 * job.image.dtype.size());
        let (entry, entry_size) = if fits_a_word { ("uint", 4) } else { ("ulong", 8) };
        let largest_count = if job.pick == Pick::Median { rank } else { pixels.min(length) };
        let planes = PLANES.into_iter().find(|&planes| largest_count < 1 << planes);
        let source = (job.source(kernel_file!("places.h", "sorted_tiles.cl")))
            .define("Entry", entry)
            .define("ENTRY_SIZE", entry_size)
            .define("OWN_ENTRIES", OWN_ENTRIES)
            .define("PLANES", planes.expect("no count exceeds the longest list"));

        let result = self.new_image(job.dtype, shape)?;
        let members = self.table(&tiling.members(job.footprint))?;
        // Merging needs a second copy of the lists.
        let (copies, room) =
            (1 + usize::from(length > CHUNK), LIST_BYTES.min(self.memory_bytes / 16));
        let most_in_slab = (room as usize / (copies * length * entry_size)).clamp(1, tiling.tiles);
        let new_lists = |_| self.memory.allocate(most_in_slab * length * entry_size);
        let mut lists = (0..copies).map(new_lists).collect::<Result<Vec<_>>>()?;

        let work = Work { parts: tiling.tiles, steps_each: tiling.steps, most_in_slab };
        self.for_each_slab(work, |tiles| {
            let (count, entries) = (tiles.len(), tiles.len() * length);
            let common = [
                &shape_arguments(shape)[..],
                &tiling.sides.map(Argument::int),
                &table_sides.map(Argument::int),
                &[Argument::int(length), Argument::int(tiles.start)],
            ]
            .concat();
            let further =
                [&tiling.reach.map(Argument::int)[..], &[Argument::int(nowhere)]].concat();
            let arguments =
                [&[job.image.into(), (&lists[0]).into()][..], &common, &further].concat();
            self.launch(&source, "sort_chunks", count * length.div_ceil(CHUNK), &arguments)?;

            for width in (0..).map(|power| CHUNK << power).take_while(|&width| width < length) {
                let further = [entries, length, width].map(Argument::int);
                let arguments = [&[(&lists[0]).into(), (&lists[1]).into()][..], &further].concat();
                self.launch(&source, "merge_chunks", entries.div_ceil(CHUNK), &arguments)?;
                lists.swap(0, 1);
            }

            let further = [Argument::int(count), (&*members).into(), Argument::int(rank)];
            let arguments =
                [&[(&lists[0]).into(), (&result).into()][..], &common, &further].concat();
            let groups = (count * tiling.threads()).div_ceil(GROUP_SIZE);
            self.launch(&source, "pick_from_lists", groups, &arguments)
        })?;
        Ok(result)
    }
}
