//! A bounded store of freed memory blocks, so that a repeated call allocates nothing.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::{Mutex, MutexGuard};

use crate::sync::lock;

const MOST_BLOCKS: usize = 128;

/// Dropping a `Block` frees it. That happens outside the lock, as a driver may wait there.
pub struct Pool<Block> {
    limit: usize,
    oldest_first: Mutex<VecDeque<(usize, Block)>>,
}

/// Rounds up by at most an eighth, so that similar shapes share blocks.
pub fn size_class(bytes: usize) -> usize {
    bytes.max(1).next_multiple_of((bytes.next_power_of_two() / 16).max(512))
}

impl<Block> Pool<Block> {
    /// `GPUIMG_POOL_MB` overrules the limit.
    pub fn new(limit: usize) -> Self {
        let wanted = std::env::var("GPUIMG_POOL_MB").ok().and_then(|text| text.parse().ok());
        let limit = wanted.map_or(limit, |megabytes: usize| megabytes.saturating_mul(1 << 20));
        Self { limit, oldest_first: Mutex::default() }
    }

    pub fn would_keep(&self, size: usize) -> bool {
        size <= self.limit
    }

    /// The most recently returned block of this size: the likeliest to be in a cache.
    pub fn take(&self, size: usize) -> Option<Block> {
        self.take_within(size..=size)
    }

    /// Likewise, of the smallest of these sizes that there is.
    pub fn take_within(&self, sizes: RangeInclusive<usize>) -> Option<Block> {
        let mut blocks = self.locked();
        let fitting = blocks.iter().enumerate().rev().filter(|(_, (size, _))| sizes.contains(size));
        let (index, _) = fitting.min_by_key(|(_, (size, _))| *size)?;
        blocks.remove(index).map(|(_, block)| block)
    }

    pub fn give(&self, size: usize, block: Block) {
        if !self.would_keep(size) {
            return;
        }
        let mut evicted = Vec::new();
        let mut blocks = self.locked();
        blocks.push_back((size, block));
        let mut held: usize = blocks.iter().map(|(size, _)| size).sum();
        while held > self.limit || blocks.len() > MOST_BLOCKS {
            let Some((size, block)) = blocks.pop_front() else { break };
            held -= size;
            evicted.push(block);
        }
        drop(blocks);
    }

    /// Returns how many bytes that freed.
    pub fn clear(&self) -> usize {
        let blocks = std::mem::take(&mut *self.locked());
        blocks.into_iter().map(|(size, _)| size).sum()
    }

    pub fn locked(&self) -> MutexGuard<'_, VecDeque<(usize, Block)>> {
        lock(&self.oldest_first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_blocks_leave_when_the_pool_is_full() {
        let pool = Pool::new(100);
        for (size, name) in [(40, "old"), (50, "middle"), (40, "new"), (101, "too large")] {
            pool.give(size, name);
        }
        assert_eq!(pool.take(101), None);
        assert_eq!(pool.take(40), Some("new"));
        assert_eq!(pool.take(40), None);
        assert_eq!(pool.take(50), Some("middle"));
    }

    #[test]
    fn a_size_class_holds_the_request_and_wastes_little() {
        for bytes in [0, 1, 513, 65_024, 1 << 20, (1 << 26) + 1, 5_000_000_001] {
            assert!((bytes..=bytes + bytes / 8 + 512).contains(&size_class(bytes)));
        }
    }
}
