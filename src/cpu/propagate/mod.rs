//! What spreads. Each method works only where something can still change.

mod around;
mod grow;
mod reconstruct;
mod thin;
mod watershed;

use std::collections::BinaryHeap;
use std::sync::atomic::AtomicU32;

use super::memory::{HostMemory, pixels, refuse};
use super::{Cpu, copy_bytes};
use crate::error::Result;
use crate::image::Image;
use crate::primitive::components::Connectivity;
use crate::primitive::propagate::Propagate;

impl Propagate for Cpu {
    fn grow(&self, labels: &Image, mask: Option<&Image>, most_steps: u32) -> Result<Image> {
        grow::grow(labels, mask, most_steps)
    }

    fn thin(&self, mask: &Image) -> Result<Image> {
        thin::thin(mask)
    }

    fn reconstruct(
        &self,
        start: &Image,
        ceiling: &Image,
        connectivity: Connectivity,
    ) -> Result<Image> {
        reconstruct::reconstruct(start, ceiling, connectivity)
    }

    fn watershed(
        &self,
        heights: &Image,
        seeds: &Image,
        mask: Option<&Image>,
        connectivity: Connectivity,
    ) -> Result<Image> {
        watershed::flood(heights, seeds, mask, connectivity)
    }
}

/// The words of an image, for threads that may meet on a pixel.
fn shared_words(memory: &mut HostMemory) -> &[AtomicU32] {
    let words = memory.as_mut_slice::<u32>();
    // SAFETY: the two types have one layout, and the words are borrowed exclusively.
    unsafe { std::slice::from_raw_parts(words.as_mut_ptr().cast(), words.len()) }
}

/// A copy of an image's pixels.
fn copied(image: &Image) -> Result<HostMemory> {
    let mut memory = HostMemory::new(image.byte_count())?;
    copy_bytes(pixels(image), memory.as_mut_slice());
    Ok(memory)
}

/// As `BinaryHeap::push`, but unwinds where that would abort.
#[inline(always)]
fn push_on_heap<T: Ord>(heap: &mut BinaryHeap<T>, entry: T) {
    if heap.try_reserve(1).is_err() {
        refuse(2 * size_of::<T>() * heap.len());
    }
    heap.push(entry);
}
