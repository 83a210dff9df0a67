//! Flooding in waves of equal cost. The parts of the mask are flooded one by one, which keeps
//! their queues short and lets threads share them out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{Landscape, Start};
use crate::cpu::memory::{HostMemory, collected, push};
use crate::cpu::propagate::{copied, push_on_heap, shared_words};
use crate::cpu::threads;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::interrupt;

const QUEUED: u32 = u32::MAX;

struct Flood<'a> {
    landscape: &'a Landscape<'a>,
    labels: &'a [AtomicU32],
    /// 0 until a pixel is queued, and in the end the number of its wave.
    waves: &'a [AtomicU32],
}

pub(super) fn flood(
    landscape: &Landscape,
    seeds: &Image,
    parts: &[&[Start]],
    dropped: &[Start],
    threads: usize,
) -> Result<Image> {
    let (mut labels, mut waves) = (copied(seeds)?, HostMemory::zeroed(seeds.byte_count())?);
    let flood =
        Flood { landscape, labels: shared_words(&mut labels), waves: shared_words(&mut waves) };
    dropped.iter().for_each(|start| flood.labels[start.index as usize].store(0, Relaxed));
    threads::for_each(threads, parts.len(), || (), |(), part| flood.fill(parts[part]));
    Ok(Image::new(DType::U32, seeds.shape, labels))
}

impl Flood<'_> {
    fn fill(&self, starts: &[Start]) {
        let entry = |index: u32| {
            self.waves[index as usize].store(QUEUED, Relaxed);
            u64::from(self.landscape.heights[index as usize]) << 32 | u64::from(index)
        };
        let mut higher =
            BinaryHeap::from(collected(starts.iter().map(|start| Reverse(entry(start.index)))));
        let (mut wave, mut next, mut number) = (Vec::new(), Vec::new(), 0);
        while let Some(&Reverse(lowest)) = higher.peek() {
            let level = lowest >> 32;
            while higher.peek().is_some_and(|top| top.0 >> 32 == level) {
                higher.pop().into_iter().for_each(|top| push(&mut wave, top.0 as u32));
            }
            while !wave.is_empty() {
                number += 1;
                if number % 64 == 0 {
                    interrupt::check();
                }
                for index in wave.drain(..) {
                    self.settle(index as usize, number, |found| match entry(found) {
                        entry if entry >> 32 > level => push_on_heap(&mut higher, Reverse(entry)),
                        _ => push(&mut next, found),
                    });
                }
                std::mem::swap(&mut wave, &mut next);
            }
        }
    }

    /// Labels a pixel from its earliest neighbour, and reports those that are not yet queued.
    #[inline(always)]
    fn settle(&self, index: usize, number: u32, mut found: impl FnMut(u32)) {
        let mut earliest = (number, index);
        self.landscape.around.for_each(index, |other| {
            if self.landscape.is_inside(other) {
                match self.waves[other].load(Relaxed) {
                    0 => found(other as u32),
                    wave => {
                        let is_earlier = wave < earliest.0;
                        earliest =
                            std::hint::select_unpredictable(is_earlier, (wave, other), earliest);
                    }
                }
            }
        });
        self.waves[index].store(number, Relaxed);
        if self.labels[index].load(Relaxed) == 0 {
            self.labels[index].store(self.labels[earliest.1].load(Relaxed), Relaxed);
        }
    }
}
