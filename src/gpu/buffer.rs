//! Device memory, from a bounded pool.
//!
//! All work on a device goes through one in-order queue, so a buffer may return to the pool while
//! kernels that use it are still waiting: its next user queues behind them. Memory that is
//! shared with another library needs more care, since that has queues of its own.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use bytemuck::Pod;

use super::runtime::{Address, Argument, Runtime, check_process};
use crate::activity::{DOWNLOADED_BYTES, GPU_BYTES, TRANSFER_NANOS, UPLOADED_BYTES};
use crate::error::{Error, Result};
use crate::interrupt;
use crate::pool::{Pool, size_class};
use crate::primitive::exchange::{DEFAULT_STREAM, Lender, Stream};
use crate::sync::lock;

pub struct DeviceMemory {
    runtime: Arc<dyn Runtime>,
    pool: Pool<Allocation>,
    /// Back from other libraries, whose kernels may still use them on streams that we cannot follow.
    set_aside: Mutex<Vec<Allocation>>,
    /// Of the bytes that no image needs, but that a queued kernel keeps from their owner.
    pub most_in_limbo: usize,
}

struct Allocation {
    runtime: Arc<dyn Runtime>,
    address: Address,
    size: usize,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if check_process().is_ok() {
            self.runtime.free(self.address);
        }
    }
}

impl DeviceMemory {
    pub fn new(runtime: Box<dyn Runtime>, total_bytes: u64) -> Self {
        Self {
            runtime: runtime.into(),
            // The rest is left to other libraries in the process, which cannot empty our pool.
            pool: Pool::new(total_bytes as usize / 4),
            set_aside: Mutex::default(),
            most_in_limbo: total_bytes as usize / 16,
        }
    }

    /// Gives the runtime some work. OpenCL finds out only now that memory is short, so every call
    /// gets a second try with the pool emptied.
    pub fn enqueue<T>(&self, mut work: impl FnMut(&dyn Runtime) -> Result<T>) -> Result<T> {
        check_process()?;
        work(&*self.runtime).or_else(|error| match error {
            Error::OutOfMemory(_) => {
                self.release();
                work(&*self.runtime)
            }
            error => Err(error),
        })
    }

    pub fn release(&self) -> usize {
        if let Ok(streams) = self.runtime.streams() {
            // A failure stays with the context, and the next call reports it.
            let _ = interrupt::unwatched(|| streams.hold_at_most(0));
        }
        let set_aside = std::mem::take(&mut *lock(&self.set_aside));
        self.once_idle(set_aside).iter().map(|freed| freed.size).sum::<usize>() + self.pool.clear()
    }

    /// Waits for the kernels of all libraries, if there is anything that they might use.
    fn once_idle(&self, allocations: Vec<Allocation>) -> Vec<Allocation> {
        if !allocations.is_empty() {
            let _ = self.runtime.streams().and_then(|streams| streams.wait_for_all());
        }
        allocations
    }

    /// Pools an allocation that another library has used, so that its next user follows that use.
    fn take_back(&self, allocation: Allocation, was_on_other_stream: bool) {
        let follows_all = self.runtime.streams().is_ok_and(|streams| streams.follow_all());
        // Our stream always follows the default one. Another may be gone by now, and cannot be asked.
        if follows_all || !was_on_other_stream {
            return self.pool.give(allocation.size, allocation);
        }
        let mut set_aside = lock(&self.set_aside);
        set_aside.push(allocation);
        if set_aside.iter().map(|allocation| allocation.size).sum::<usize>() > self.most_in_limbo {
            for allocation in self.once_idle(std::mem::take(&mut set_aside)) {
                self.pool.give(allocation.size, allocation);
            }
        }
    }

    pub fn allocate(self: &Arc<Self>, bytes: usize) -> Result<Buffer> {
        let pooled_size = size_class(bytes);
        let allocate = |size| {
            let address = self.enqueue(|runtime| runtime.allocate(size))?;
            Ok(Allocation { runtime: self.runtime.clone(), address, size })
        };
        let allocation = match self.pool.take(pooled_size) {
            Some(allocation) => allocation,
            // Rounding up must not be what makes an image too large.
            None if self.pool.would_keep(pooled_size) => {
                allocate(pooled_size).or_else(|_: Error| allocate(bytes.max(1)))?
            }
            None => allocate(bytes.max(1))?,
        };
        let address = allocation.address;
        GPU_BYTES.raise(bytes);
        Ok(self.buffer(Owner::Pool(allocation), address, bytes))
    }

    pub fn borrow(
        self: &Arc<Self>,
        address: Address,
        bytes: usize,
        lender: Lender,
        stream: Option<Stream>,
    ) -> Buffer {
        self.buffer(Owner::Library { lender, stream }, address, bytes)
    }

    fn buffer(self: &Arc<Self>, owner: Owner, address: Address, bytes: usize) -> Buffer {
        let (was_lent, was_on_other_stream) = Default::default();
        Buffer {
            memory: self.clone(),
            owner: Some(owner),
            was_lent,
            was_on_other_stream,
            address,
            bytes,
        }
    }

    pub fn zeroed(self: &Arc<Self>, bytes: usize) -> Result<Buffer> {
        let buffer = self.allocate(bytes)?;
        buffer.unless_empty(bytes, |runtime| runtime.zero(buffer.address, bytes))?;
        Ok(buffer)
    }

    pub fn holding(self: &Arc<Self>, content: &[u8]) -> Result<Buffer> {
        let buffer = self.allocate(content.len())?;
        UPLOADED_BYTES.add(content.len());
        TRANSFER_NANOS.time(|| {
            buffer.unless_empty(content.len(), |runtime| runtime.write(buffer.address, content))
        })?;
        Ok(buffer)
    }
}

enum Owner {
    Pool(Allocation),
    Library { lender: Lender, stream: Option<Stream> },
}

pub struct Buffer {
    memory: Arc<DeviceMemory>,
    /// Taken when the buffer is dropped.
    owner: Option<Owner>,
    was_lent: AtomicBool,
    /// Than the default one, while it was lent.
    was_on_other_stream: AtomicBool,
    address: Address,
    bytes: usize,
}

impl Buffer {
    /// Waits for the device.
    pub fn read<T: Pod>(&self, target: &mut [T]) -> Result<()> {
        let target: &mut [u8] = bytemuck::cast_slice_mut(target);
        assert!(target.len() <= self.bytes);
        DOWNLOADED_BYTES.add(target.len());
        TRANSFER_NANOS
            .time(|| self.unless_empty(target.len(), |runtime| runtime.read(self.address, target)))
    }

    /// For another library, whose work does not go through our queue.
    pub fn lend(&self, stream: Option<Stream>) -> Address {
        self.was_on_other_stream.fetch_or(stream != Some(DEFAULT_STREAM), Ordering::Relaxed);
        self.was_lent.store(true, Ordering::Relaxed);
        self.address
    }

    pub fn overwrite(&self, start: usize, source: &Self, bytes: Range<usize>) -> Result<()> {
        assert!(bytes.end <= source.bytes && start + bytes.len() <= self.bytes);
        let (from, to) = ((source.address, bytes.start), (self.address, start));
        self.unless_empty(bytes.len(), |runtime| runtime.copy(from, to, bytes.len()))
    }

    /// Drivers refuse transfers of no bytes.
    fn unless_empty(
        &self,
        bytes: usize,
        work: impl FnMut(&dyn Runtime) -> Result<()>,
    ) -> Result<()> {
        if bytes == 0 { Ok(()) } else { self.memory.enqueue(work) }
    }
}

impl From<&Buffer> for Argument {
    fn from(buffer: &Buffer) -> Self {
        Self::Buffer(buffer.address)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let was_lent = *self.was_lent.get_mut() && check_process().is_ok();
        let was_on_other_stream = *self.was_on_other_stream.get_mut();
        match self.owner.take() {
            Some(Owner::Pool(allocation)) => {
                GPU_BYTES.lower(self.bytes);
                match was_lent {
                    true => self.memory.take_back(allocation, was_on_other_stream),
                    false => self.memory.pool.give(allocation.size, allocation),
                }
            }
            // A failure stays with the context, and the next call reports it.
            Some(Owner::Library { lender, stream }) => {
                let _ = check_process().and_then(|()| {
                    let streams = self.memory.runtime.streams()?;
                    // If we lent it on, the third library's work must end first too.
                    if was_lent && !streams.follow_all() && was_on_other_stream {
                        streams.wait_for_all()?;
                    }
                    let ordered =
                        stream.map_or(Ok(()), |theirs| streams.order(streams.own(), theirs));
                    streams.hold(lender, self.bytes).and(ordered)
                });
            }
            None => {}
        }
    }
}
