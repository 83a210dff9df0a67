//! Flooding one large part on many threads. Each band of the image is flooded from its own seeds.
//! Then the costs that are lower from another band spread from the seams, as far as they get.
//! Last, each pixel follows its cheapest neighbours to a label.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use super::Landscape;
use crate::cpu::memory::{HostMemory, push};
use crate::cpu::propagate::{push_on_heap, shared_words};
use crate::cpu::threads::{self, nth_range};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::interrupt;

/// A cost has a height in the upper half and steps in the lower.
const UNREACHED: u64 = u64::MAX;
/// Thin bands stay in the cache and have short queues, but more of them is flooded twice.
const BAND_LAYERS: usize = 128;

struct Flood<'a> {
    landscape: &'a Landscape<'a>,
    costs: &'a [AtomicU64],
}

/// The pixels that have got cheaper, and have yet to offer that to their neighbours.
#[derive(Default)]
struct Queue {
    /// Those that cost their own height: that, and the index in the lower half.
    on_slopes: BinaryHeap<Reverse<u64>>,
    /// Those that start with steps, which only a seam has.
    on_plateaus: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Queue {
    #[inline(always)]
    fn add(&mut self, cost: u64, index: usize) {
        match cost as u32 {
            0 => push_on_heap(&mut self.on_slopes, Reverse(cost | index as u64)),
            _ => push_on_heap(&mut self.on_plateaus, Reverse((cost, index as u32))),
        }
    }

    #[inline(always)]
    fn least_cost(&self) -> Option<u64> {
        let on_slope = self.on_slopes.peek().map(|top| top.0 >> 32 << 32);
        on_slope.into_iter().chain(self.on_plateaus.peek().map(|top| top.0.0)).min()
    }

    /// Moves the pixels of this cost, below which there are none, into a wave.
    #[inline(always)]
    fn take(&mut self, cost: u64, wave: &mut Vec<u32>) {
        while self.on_slopes.peek().is_some_and(|top| top.0 >> 32 << 32 == cost) {
            self.on_slopes.pop().into_iter().for_each(|top| push(wave, top.0 as u32));
        }
        while self.on_plateaus.peek().is_some_and(|top| top.0.0 == cost) {
            self.on_plateaus.pop().into_iter().for_each(|top| push(wave, top.0.1));
        }
    }
}

pub(super) fn flood(landscape: &Landscape, seeds: &[u32], threads: usize) -> Result<Image> {
    let pixels = seeds.len();
    let mut memory = HostMemory::new(8 * pixels)?;
    let costs = memory.as_mut_slice::<u64>();
    // SAFETY: the two types have one layout, and the costs are borrowed exclusively.
    let costs = unsafe { std::slice::from_raw_parts(costs.as_mut_ptr().cast(), pixels) };
    let flood = Flood { landscape, costs };
    let length = (BAND_LAYERS * landscape.around.reach()).min(pixels.div_ceil(threads));
    let (bands, band) = (pixels.div_ceil(length), |band| nth_range(band, length, pixels));

    threads::for_each(threads, bands, || (), |(), number| flood.fill_band(seeds, band(number)));
    // One queue for each thread, so that no pixel is flooded more often than there are threads.
    let share = bands.div_ceil(threads);
    let mend_seams = |(): &mut (), task| {
        let mut queue = Queue::default();
        nth_range(task, share, bands)
            .for_each(|number| flood.cross_seams(band(number), &mut queue));
        flood.spread(queue, |index, cost| costs[index].fetch_min(cost, Relaxed) > cost, 0..pixels);
    };
    threads::for_each(threads, bands.div_ceil(share), || (), mend_seams);

    let mut labels = HostMemory::zeroed(4 * pixels)?;
    let shared = shared_words(&mut labels);
    threads::for_each(threads, bands, Vec::new, |path, number| {
        band(number).for_each(|index| flood.label(index, seeds, shared, path));
    });
    Ok(Image::new(DType::U32, landscape.shape, labels))
}

impl Flood<'_> {
    #[inline(always)]
    fn cost(&self, index: usize) -> u64 {
        self.costs[index].load(Relaxed)
    }

    #[inline(always)]
    fn own_height(&self, index: usize) -> u64 {
        u64::from(self.landscape.heights[index]) << 32
    }

    /// The cost of a pixel from a neighbour that has been reached, if that is lower than its own.
    #[inline(always)]
    fn offer(&self, index: usize, from: u64) -> Option<u64> {
        let own = self.cost(index);
        (own > from + 1 && self.landscape.is_inside(index))
            .then(|| self.own_height(index).max(from + 1))
            .filter(|&offer| offer < own)
    }

    fn fill_band(&self, seeds: &[u32], band: Range<usize>) {
        let mut queue = Queue::default();
        for index in band.clone() {
            let is_seed = seeds[index] != 0 && self.landscape.is_inside(index);
            self.costs[index]
                .store(if is_seed { self.own_height(index) } else { UNREACHED }, Relaxed);
            if is_seed {
                queue.add(self.own_height(index), index);
            }
        }
        let lower = |index: usize, cost| {
            self.costs[index].store(cost, Relaxed);
            true
        };
        self.spread(queue, lower, band);
    }

    /// Lowers the costs at both ends of a band from their neighbours.
    fn cross_seams(&self, band: Range<usize>, queue: &mut Queue) {
        let reach = self.landscape.around.reach().min(band.len());
        let last_layer = (band.end - reach).max(band.start + reach)..band.end;
        for index in (band.start..band.start + reach).chain(last_layer) {
            let (least, _) = self.cheapest_around(index);
            if least != UNREACHED
                && let Some(cost) = self.offer(index, least)
                && self.costs[index].fetch_min(cost, Relaxed) > cost
            {
                queue.add(cost, index);
            }
        }
    }

    /// In waves of equal cost. The thread for which `lower` succeeds spreads that cost.
    #[inline(always)]
    fn spread(&self, mut queue: Queue, lower: impl Fn(usize, u64) -> bool, within: Range<usize>) {
        let (mut wave, mut next, mut waves) = (Vec::new(), Vec::new(), 0usize);
        while let Some(mut cost) = queue.least_cost() {
            queue.take(cost, &mut wave);
            while !wave.is_empty() {
                waves += 1;
                if waves.is_multiple_of(64) {
                    interrupt::check();
                }
                for index in wave.drain(..).filter(|&index| self.cost(index as usize) == cost) {
                    self.landscape.around.for_each(index as usize, |other| {
                        if within.contains(&other)
                            && let Some(offer) = self.offer(other, cost)
                            && lower(other, offer)
                        {
                            match offer == cost + 1 {
                                true => push(&mut next, other as u32),
                                false => queue.add(offer, other),
                            }
                        }
                    });
                }
                std::mem::swap(&mut wave, &mut next);
                cost += 1;
                queue.take(cost, &mut wave);
            }
        }
    }

    /// Its cost and its index.
    #[inline(always)]
    fn cheapest_around(&self, index: usize) -> (u64, usize) {
        let mut cheapest = (UNREACHED, index);
        self.landscape.around.for_each(index, |other| {
            let cost = self.cost(other);
            cheapest = std::hint::select_unpredictable(cost < cheapest.0, (cost, other), cheapest);
        });
        cheapest
    }

    /// Labels a pixel and all on its way to one that has a label. Threads that meet agree.
    #[inline(always)]
    fn label(&self, mut index: usize, seeds: &[u32], labels: &[AtomicU32], path: &mut Vec<usize>) {
        if self.cost(index) == UNREACHED {
            return;
        }
        let mut label = labels[index].load(Relaxed);
        while label == 0 {
            push(path, index);
            let (least, cheapest) = self.cheapest_around(index);
            label = seeds[index];
            // Only a seed has no cheaper neighbour.
            if label != 0 || least >= self.cost(index) {
                break;
            }
            (index, label) = (cheapest, labels[cheapest].load(Relaxed));
        }
        path.drain(..).for_each(|index| labels[index].store(label, Relaxed));
    }
}
