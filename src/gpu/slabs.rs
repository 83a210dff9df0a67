//! Long work goes to the device in slabs, with a wait after each. So no launch meets the watchdog of
//! a card that drives a display, and Ctrl-C leaves little behind that must still run.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::Gpu;
use super::runtime::{Argument, GROUP_SIZE};
use super::source::Source;
use crate::error::Result;
use crate::primitive::Backend;

/// Instructions that even a small GPU, or a CPU, finishes in a fraction of a second.
const SAFE_STEPS_ON_GPU: u64 = 1 << 35;
const SAFE_STEPS_ON_CPU: u64 = 1 << 31;
/// Slabs grow or shrink until they take about this long, which makes the waits cheap.
const SLAB_TIME: Range<Duration> = Duration::from_millis(40)..Duration::from_millis(160);

/// Parts that do not depend on each other, such as the groups of a launch.
#[derive(Clone, Copy)]
pub struct Work {
    pub parts: usize,
    /// A rough count of instructions, over all threads of a part.
    pub steps_each: u64,
    pub most_in_slab: usize,
}

impl Work {
    pub fn of_groups(groups: usize, steps_per_thread: u64) -> Self {
        let steps_each = steps_per_thread.saturating_mul(GROUP_SIZE as u64);
        Self { parts: groups, steps_each, most_in_slab: groups }
    }
}

impl Gpu {
    /// For a kernel whose last parameter is `first_group`.
    pub(super) fn launch_in_slabs(
        &self,
        (source, kernel): (&Source, &str),
        work: Work,
        arguments: &[Argument],
    ) -> Result<()> {
        super::runtime::grid(work.parts)?;
        self.for_each_slab(work, |groups| {
            let arguments = [arguments, &[Argument::int(groups.start)]].concat();
            self.launch(source, kernel, groups.len(), &arguments)
        })
    }

    pub(super) fn for_each_slab(
        &self,
        work: Work,
        mut start: impl FnMut(Range<usize>) -> Result<()>,
    ) -> Result<()> {
        let safe_steps = if self.has_warps { SAFE_STEPS_ON_GPU } else { SAFE_STEPS_ON_CPU };
        let safe_parts = (safe_steps / work.steps_each.max(1)) as usize;
        let is_long = work.parts > safe_parts;
        let (mut done, mut size) = (0, if is_long { safe_parts / 4 } else { work.parts });
        while done < work.parts {
            size = size.clamp(1, work.most_in_slab);
            let (end, started) = (work.parts.min(done + size), Instant::now());
            start(done..end)?;
            done = end;
            if is_long && done < work.parts {
                self.synchronize()?;
                size = next_size(size, started.elapsed()).max(safe_parts / 16);
            }
        }
        Ok(())
    }
}

fn next_size(size: usize, took: Duration) -> usize {
    if took < SLAB_TIME.start / 8 {
        8 * size
    } else if took < SLAB_TIME.start {
        2 * size
    } else if took > SLAB_TIME.end {
        size / 2
    } else {
        size
    }
}
