//! Transfers through pinned host memory, which the GPU reads and writes by itself.
//!
//! A large transfer goes in parts on a stream of its own. So copying one part on the host overlaps
//! with sending the last, and both overlap with the kernels that other threads start meanwhile.

use std::ptr;

use cudarc::driver::sys::{self, CUevent, CUstream};

use super::Address;
use super::cuda_queue::Queue;
use crate::cpu::copy_bytes;
use crate::error::Result;

/// Up to this size a transfer simply takes its turn among the kernels.
pub const SMALL_BYTES: usize = 512 << 10;
const PART_BYTES: usize = 4 << 20;

/// Pinned for as long as the process lives.
struct Slot {
    start: *mut u8,
    /// Follows the last copy that used the slot.
    copied: CUevent,
}

/// A ring of slots. They and the stream are made when first needed.
pub struct Lane {
    kernels: Queue,
    stream: Option<CUstream>,
    slot_bytes: usize,
    slots: Vec<Slot>,
    most_slots: usize,
    turn: usize,
}

// SAFETY: the lane alone uses its slots, and the driver takes its handles from any thread.
unsafe impl Send for Lane {}

impl Lane {
    pub fn for_small(kernels: Queue) -> Self {
        let (stream, slot_bytes) = (Some(kernels.stream), SMALL_BYTES);
        Self { stream, slot_bytes, most_slots: 8, ..Self::for_large(kernels) }
    }

    pub fn for_large(kernels: Queue) -> Self {
        let (slot_bytes, slots) = (PART_BYTES, Vec::new());
        Self { kernels, stream: None, slot_bytes, slots, most_slots: 3, turn: 0 }
    }

    /// Later kernels wait for the copy; the host only waits for a free slot.
    pub fn upload(&mut self, address: Address, content: &[u8]) -> Result<()> {
        let (queue, doing) = (self.kernels, "copying to the GPU");
        // The buffer came from the pool, so earlier kernels may still be using it.
        let stream = self.stream_after_kernels()?;
        let offsets = (address.0..).step_by(self.slot_bytes);
        let sent = content.chunks(self.slot_bytes).zip(offsets).try_for_each(|(part, to)| {
            let index = self.free_slot()?;
            let Slot { start, copied } = self.slots[index];
            // SAFETY: the slot holds a part, and no copy uses it until the one started here.
            unsafe {
                copy_bytes(part, std::slice::from_raw_parts_mut(start, part.len()));
                queue.call(doing, || {
                    sys::cuMemcpyHtoDAsync_v2(to, start.cast(), part.len(), stream)
                })?;
                queue.call(doing, || sys::cuEventRecord(copied, stream))
            }
        });
        sent.and(queue.follow(stream, queue.stream))
    }

    pub fn download(&mut self, address: Address, content: &mut [u8]) -> Result<()> {
        let (queue, doing) = (self.kernels, "copying from the GPU");
        let (stream, mut arriving) = (self.stream_after_kernels()?, None);
        let offsets = (address.0..).step_by(self.slot_bytes);
        for (part, from) in content.chunks_mut(self.slot_bytes).zip(offsets) {
            let index = self.free_slot()?;
            let Slot { start, copied } = self.slots[index];
            // SAFETY: the slot holds a part, and is not read before its event.
            unsafe {
                queue.call(doing, || {
                    sys::cuMemcpyDtoHAsync_v2(start.cast(), from, part.len(), stream)
                })?;
                queue.call(doing, || sys::cuEventRecord(copied, stream))?;
            }
            if let Some((index, part)) = arriving.replace((index, part)) {
                self.collect(index, part)?;
            }
        }
        arriving.map_or(Ok(()), |(index, part)| self.collect(index, part))
    }

    fn collect(&self, index: usize, part: &mut [u8]) -> Result<()> {
        self.wait_for(index)?;
        // SAFETY: the finished copy has filled this much of the slot.
        copy_bytes(
            unsafe { std::slice::from_raw_parts(self.slots[index].start, part.len()) },
            part,
        );
        Ok(())
    }

    fn wait_for(&self, index: usize) -> Result<()> {
        // SAFETY: the event is never destroyed. One that was never recorded counts as reached.
        self.kernels.wait(|| unsafe { sys::cuEventQuery(self.slots[index].copied) })
    }

    fn free_slot(&mut self) -> Result<usize> {
        let (index, doing) = (self.turn, "pinning host memory");
        if index == self.slots.len() {
            let (mut start, bytes) = (ptr::null_mut(), self.slot_bytes);
            // SAFETY: the pointer is to a local, and the slot is cleared within its length.
            unsafe {
                self.kernels.call(doing, || sys::cuMemHostAlloc(&mut start, bytes, 0))?;
                start.cast::<u8>().write_bytes(0, bytes);
            }
            self.slots.push(Slot { start: start.cast(), copied: self.kernels.new_event()? });
        }
        self.turn = (index + 1) % self.most_slots;
        self.wait_for(index).map(|()| index)
    }

    fn stream_after_kernels(&mut self) -> Result<CUstream> {
        let stream = match self.stream {
            Some(stream) => stream,
            None => self.kernels.new_stream(sys::CUstream_flags::CU_STREAM_NON_BLOCKING)?,
        };
        self.stream = Some(stream);
        self.kernels.follow(self.kernels.stream, stream).map(|()| stream)
    }
}
