//! A few pixels, sorted in a thread's registers. Each footprint has a kernel of its own.

use super::Job;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::runs::shape_arguments;
use crate::gpu::runtime::GROUP_SIZE;
use crate::gpu::slabs::Work;
use crate::gpu::source::kernel_file;
use crate::image::Image;
use crate::primitive::rank::{Pick, sorting_network};

/// More would not fit the registers.
const MOST_KEYS_FOR_MEDIAN: u64 = 49;
const MOST_KEYS_FOR_MODE: u64 = 33;
const MOST_PAIRS: usize = 400;
/// Of a block with its margins, in local memory.
const MOST_BLOCK_KEYS: usize = 6144;

/// The results of a group along z, y and x, if a network can do the job.
pub fn block_for(job: Job) -> Option<[usize; 3]> {
    let radii = job.footprint.radii;
    let block = if radii[0] == 0 { [1, 32, 64] } else { [8, 8, 32] };
    let keys: usize = (0..3).map(|axis| block[axis] + 2 * radii[axis]).product();
    let most = if job.pick == Pick::Median { MOST_KEYS_FOR_MEDIAN } else { MOST_KEYS_FOR_MODE };
    (keys <= MOST_BLOCK_KEYS && job.footprint.pixels() <= most).then_some(block)
}

impl Gpu {
    pub(super) fn pick_by_network(&self, job: Job, block: [usize; 3]) -> Result<Image> {
        let (shape, count) = (job.image.shape, job.footprint.pixels() as usize);
        let offsets = job.footprint.runs().flat_map(|run| {
            (-(run.reach as isize)..=run.reach as isize).map(move |dx| [run.dz, run.dy, dx])
        });
        let offsets: String =
            offsets.zip(0..).map(|([z, y, x], n)| format!("EACH({n}, {z}, {y}, {x}) ")).collect();
        let pairs = sorting_network::<MOST_PAIRS>(count).into_iter().filter(|(a, b)| a != b);
        let network: Vec<_> = pairs.map(|(a, b)| format!("EXCHANGE({a}, {b})")).collect();
        let mut source = (job.source(kernel_file!("places.h", "networks.cl")))
            .define("COUNT", count)
            .define("OFFSETS(EACH)", offsets)
            .define("NETWORK", network.join(" "));
        for (axis, name) in ["Z", "Y", "X"].into_iter().enumerate() {
            source = source
                .define(&format!("BLOCK_{name}"), block[axis])
                .define(&format!("REACH_{name}"), job.footprint.radii[axis]);
        }

        let result = self.new_image(job.dtype, shape)?;
        let groups = (0..3).map(|axis| shape.lengths()[axis].div_ceil(block[axis])).product();
        let run = block.iter().product::<usize>() / GROUP_SIZE;
        let work = Work::of_groups(groups, (run * 2 * (network.len() + count)) as u64);
        let arguments =
            [&[job.image.into(), (&result).into()][..], &shape_arguments(shape)].concat();
        self.launch_in_slabs((&source, "pick_by_network"), work, &arguments)?;
        Ok(result)
    }
}
