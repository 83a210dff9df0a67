//! Our stream in a device's primary context, and the events that order it with others.

use std::ptr;

use cudarc::driver::sys::{self, CUcontext, CUdevice, CUevent, CUresult, CUstream};

use super::cuda_driver::{Driver, NOT_READY, code};
use crate::error::Result;
use crate::interrupt;

/// Devices live until the process ends, so the context and the stream are never released.
#[derive(Clone, Copy)]
pub struct Queue {
    driver: Driver,
    context: CUcontext,
    pub stream: CUstream,
}

// SAFETY: the driver API may be called with these handles from any thread.
unsafe impl Send for Queue {}
// SAFETY: as above.
unsafe impl Sync for Queue {}

impl Queue {
    pub fn open(driver: Driver, device: CUdevice, name: &str) -> Result<Self> {
        let mut context = ptr::null_mut();
        let doing = format!("opening {name}");
        // SAFETY: `device` came from the initialised driver.
        driver.check(unsafe { sys::cuDevicePrimaryCtxRetain(&mut context, device) }, &doing)?;
        // This keeps its order with the default stream, on which PyTorch and CuPy use shared memory.
        let blocking = sys::CUstream_flags::CU_STREAM_DEFAULT;
        let queue = Self { driver, context, stream: ptr::null_mut() };
        Ok(Self { stream: queue.new_stream(blocking)?, ..queue })
    }

    /// Restores the thread's context afterwards, because PyTorch and CuPy depend on it.
    pub fn call(&self, doing: &str, call: impl FnOnce() -> CUresult) -> Result<()> {
        // SAFETY: the context is retained.
        self.driver.check(unsafe { sys::cuCtxPushCurrent_v2(self.context) }, doing)?;
        let result = call();
        let mut popped = ptr::null_mut();
        // SAFETY: pops what was pushed above.
        unsafe { sys::cuCtxPopCurrent_v2(&mut popped) };
        self.driver.check(result, doing)
    }

    /// `query` tells whether some work is finished.
    pub fn is_done(&self, query: impl FnOnce() -> CUresult) -> Result<bool> {
        let mut is_done = true;
        self.call("running kernels or copying", || {
            let result = query();
            is_done = code(result) != NOT_READY;
            if is_done { result } else { CUresult::CUDA_SUCCESS }
        })?;
        Ok(is_done)
    }

    pub fn wait(&self, query: impl Fn() -> CUresult) -> Result<()> {
        interrupt::wait_until(|| self.is_done(&query))
    }

    pub fn new_stream(&self, flags: sys::CUstream_flags) -> Result<CUstream> {
        let mut stream = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        self.call("making a stream", || unsafe { sys::cuStreamCreate(&mut stream, flags as u32) })?;
        Ok(stream)
    }

    pub fn new_event(&self) -> Result<CUevent> {
        let (mut event, untimed) = (ptr::null_mut(), sys::CUevent_flags::CU_EVENT_DISABLE_TIMING);
        // SAFETY: the pointer is to a local.
        self.call("making an event", || unsafe { sys::cuEventCreate(&mut event, untimed as u32) })?;
        Ok(event)
    }

    pub fn destroy_event(&self, event: CUevent) -> Result<()> {
        // SAFETY: an event may be destroyed while a stream waits for it.
        self.call("dropping an event", || unsafe { sys::cuEventDestroy_v2(event) })
    }

    /// What is queued on `later` from now on waits for what `earlier` holds now.
    pub fn follow(&self, earlier: CUstream, later: CUstream) -> Result<()> {
        if earlier == later {
            return Ok(());
        }
        // SAFETY: a stream is ours, or another library vouches for it.
        self.hold_back(later, |event| unsafe { sys::cuEventRecord(event, earlier) })
    }

    /// What is queued on our stream from now on waits for what all streams hold now.
    pub fn follow_context(&self) -> Result<()> {
        let record = self.driver.context_recorder()?;
        // SAFETY: the context is retained.
        self.hold_back(self.stream, |event| unsafe { record(self.context, event) })
    }

    fn hold_back(&self, stream: CUstream, record: impl FnOnce(CUevent) -> CUresult) -> Result<()> {
        let (event, doing) = (self.new_event()?, "ordering streams");
        let ordered = self.call(doing, || record(event)).and_then(|()| {
            // SAFETY: the event is ours, and the caller vouches for the stream.
            self.call(doing, || unsafe { sys::cuStreamWaitEvent(stream, event, 0) })
        });
        ordered.and(self.destroy_event(event))
    }
}
