//! Sharing a device with other libraries. Streams wait for each other; the host waits for none.

use std::collections::VecDeque;
use std::ptr;
use std::sync::Mutex;

use cudarc::driver::sys::{self, CUevent, CUstream};

use super::cuda_queue::Queue;
use super::{Lender, Streams};
use crate::error::Result;
use crate::interrupt;
use crate::primitive::exchange::Stream;
use crate::sync::lock;

/// Memory that no image needs any more, but queued kernels may.
struct Held {
    _lender: Lender,
    bytes: usize,
    /// Follows the last of those kernels.
    used: CUevent,
}

// SAFETY: the driver takes an event from any thread.
unsafe impl Send for Held {}

pub struct CudaStreams {
    queue: Queue,
    oldest_first: Mutex<VecDeque<Held>>,
}

impl CudaStreams {
    pub fn new(queue: Queue) -> Self {
        Self { queue, oldest_first: Mutex::default() }
    }

    /// Lets go of the lenders whose memory our kernels have finished with.
    pub fn release_finished(&self) {
        while let Some(held) = self.take_finished() {
            // A failure stays with the context, and the next call reports it.
            let _ = self.queue.destroy_event(held.used);
        }
    }

    /// The caller drops it outside the lock, as a lender may hold images of ours.
    fn take_finished(&self) -> Option<Held> {
        let mut held = lock(&self.oldest_first);
        let used = held.front()?.used;
        // SAFETY: the event lives while it is listed. After a failure, no kernel runs any more.
        let is_done = self.queue.is_done(|| unsafe { sys::cuEventQuery(used) }).unwrap_or(true);
        if is_done { held.pop_front() } else { None }
    }
}

fn handle(stream: Stream) -> CUstream {
    ptr::with_exposed_provenance_mut(stream as usize)
}

impl Streams for CudaStreams {
    fn own(&self) -> Stream {
        self.queue.stream.expose_provenance() as Stream
    }

    fn order(&self, earlier: Stream, later: Stream) -> Result<()> {
        self.queue.follow(handle(earlier), handle(later))
    }

    fn follow_all(&self) -> bool {
        self.queue.follow_context().is_ok()
    }

    fn wait_for_all(&self) -> Result<()> {
        // SAFETY: takes no pointer.
        self.queue.call("waiting for other libraries", || unsafe { sys::cuCtxSynchronize() })
    }

    fn hold(&self, lender: Lender, bytes: usize) -> Result<()> {
        self.release_finished();
        let queue = self.queue;
        // SAFETY: the stream is never destroyed.
        if queue.is_done(|| unsafe { sys::cuStreamQuery(queue.stream) })? {
            return Ok(());
        }
        let used = queue.new_event()?;
        // SAFETY: as above, and the event is new.
        queue.call("marking a stream", || unsafe { sys::cuEventRecord(used, queue.stream) })?;
        lock(&self.oldest_first).push_back(Held { _lender: lender, bytes, used });
        Ok(())
    }

    fn hold_at_most(&self, bytes: usize) -> Result<()> {
        let fits =
            || lock(&self.oldest_first).iter().map(|held| held.bytes).sum::<usize>() <= bytes;
        interrupt::wait_until(|| {
            if !fits() {
                self.release_finished();
            }
            Ok(fits())
        })
    }
}
