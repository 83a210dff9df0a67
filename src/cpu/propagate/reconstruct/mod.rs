//! Reconstruction. Each thread sweeps a band of rows while that pays, and then spreads what is left
//! from a heap, highest value first, so that it raises no pixel twice.

mod sweeps;

use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::around::Around;
use super::{copied, push_on_heap, shared_words};
use crate::cpu::memory::{pixels, push};
use crate::cpu::threads::{self, nth_range};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::interrupt;
use crate::primitive::components::Connectivity;
use sweeps::Rows;

/// A pixel costs about as much as so many of a simple pass.
const WORK_A_PIXEL: usize = 8;

/// A value that a pixel has risen to, and its index.
type Rise = (u32, usize);

pub fn reconstruct(start: &Image, ceiling: &Image, connectivity: Connectivity) -> Result<Image> {
    let (shape, mut memory) = (start.shape, copied(start)?);
    let rows = Rows::new(shape, pixels(ceiling), connectivity);
    let threads = threads::count_for(shape.pixels() * WORK_A_PIXEL);
    let band_rows = shape.rows().div_ceil(threads);
    let bands = shape.rows().div_ceil(band_rows);

    threads::for_each_chunk(
        threads,
        memory.as_mut_slice(),
        band_rows * shape.width,
        |first, band| {
            rows.sweep_while_it_pays(band, first / shape.width);
        },
    );
    rows.sweep_across_seams(memory.as_mut_slice(), band_rows);
    let rises = threads::map(threads, bands, |band| {
        let band = nth_range(band, band_rows, shape.rows());
        vectorized!(_ => rows.possible_rises(memory.as_slice(), band))
    });
    let flood = Flood {
        values: shared_words(&mut memory),
        ceilings: pixels(ceiling),
        around: Around::new(shape, connectivity),
    };
    threads::for_each(threads, bands, || (), |(), band| flood.spread(&rises[band]));
    Ok(Image::new(DType::U32, shape, memory))
}

/// Threads may go anywhere in the image. The one that raises a pixel spreads its value.
struct Flood<'a> {
    values: &'a [AtomicU32],
    ceilings: &'a [u32],
    around: Around,
}

impl Flood<'_> {
    #[inline(always)]
    fn raise(&self, (value, index): Rise) -> bool {
        self.values[index].load(Relaxed) < value
            && self.values[index].fetch_max(value, Relaxed) < value
    }

    fn spread(&self, rises: &[Rise]) {
        let (mut lower, mut plateau, mut visits) = (BinaryHeap::new(), Vec::new(), 0usize);
        for &rise in rises.iter().filter(|&&rise| self.raise(rise)) {
            push_on_heap(&mut lower, rise);
        }
        while let Some((level, first)) = lower.pop() {
            push(&mut plateau, first);
            while let Some(index) = plateau.pop() {
                visits += 1;
                if visits.is_multiple_of(1 << 12) {
                    interrupt::check();
                }
                if self.values[index].load(Relaxed) != level {
                    continue;
                }
                self.around.for_each(index, |other| {
                    let offer = level.min(self.ceilings[other]);
                    match self.raise((offer, other)) {
                        true if offer == level => push(&mut plateau, other),
                        true => push_on_heap(&mut lower, (offer, other)),
                        false => {}
                    }
                });
            }
        }
    }
}
