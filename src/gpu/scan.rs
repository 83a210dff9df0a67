//! From counts to places: exclusive prefix sums, taken on the device.

use super::Gpu;
use super::buffer::Buffer;
use super::runtime::{Argument, GROUP_SIZE};
use super::source::kernel_file;
use crate::error::Result;

/// The counts that a thread takes in a round.
const QUAD: usize = 4;
/// Up to here one group is done sooner than two launches are.
const MOST_ROUNDS_ALONE: usize = 16;
/// Each group adds up the sums of all blocks before its own, so they are kept few.
const MOST_BLOCKS: usize = 4 * GROUP_SIZE;

impl Gpu {
    /// Replaces each of `length` uint32 counts by the sum of those before it, modulo 2³². Does not
    /// wait: the result is a buffer that will hold their total as one uint64.
    pub(super) fn sum_earlier_counts(&self, counts: &Buffer, length: usize) -> Result<Buffer> {
        let all_rounds = length.div_ceil(QUAD * GROUP_SIZE).max(1);
        let rounds = match all_rounds {
            ..=MOST_ROUNDS_ALONE => all_rounds,
            _ => all_rounds.div_ceil(MOST_BLOCKS),
        };
        let blocks = all_rounds.div_ceil(rounds);
        let block_sums = self.memory.allocate(blocks * size_of::<u64>())?;
        let total = self.memory.allocate(size_of::<u64>())?;

        let source = kernel_file!("scan.cl").define("QUAD", QUAD);
        let launch = |writes| {
            let arguments = [
                counts.into(),
                Argument::long(length),
                Argument::int(rounds),
                Argument::int(blocks),
                (&block_sums).into(),
                (&total).into(),
                Argument::flag(writes),
            ];
            self.launch(&source, "sum_earlier_counts", blocks, &arguments)
        };
        if blocks > 1 {
            launch(false)?;
        }
        launch(true)?;
        Ok(total)
    }

    /// Where each of the counts that `count` writes starts among them all, and their total, for
    /// which it waits.
    pub(super) fn places_from_counts(
        &self,
        length: usize,
        count: impl FnOnce(&Buffer) -> Result<()>,
    ) -> Result<(Buffer, usize)> {
        let places = self.memory.allocate(length * size_of::<u32>())?;
        count(&places)?;
        let mut total = [0u64];
        self.sum_earlier_counts(&places, length)?.read(&mut total)?;
        Ok((places, total[0] as usize))
    }
}
