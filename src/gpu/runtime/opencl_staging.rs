//! Uploads that take their turn behind running kernels, from copies that wait on the host.

use std::collections::VecDeque;

use ocl::core::{self, CommandExecutionStatus, CommandQueue, Event, Mem};

use super::opencl::failure;
use crate::error::Result;
use crate::interrupt;

const PART_BYTES: usize = 4 << 20;
/// Beyond either limit, an upload waits for the oldest part.
const MOST_BYTES: usize = 64 << 20;
const MOST_PARTS: usize = 1024;

/// The driver may read `bytes` until `sent` has ended.
struct Part {
    bytes: Vec<u8>,
    sent: Event,
}

#[derive(Default)]
pub struct Staging {
    oldest_first: VecDeque<Part>,
    bytes: usize,
}

/// A command that failed has no status, and so gives an error.
pub fn has_ended(command: &Event) -> Result<bool> {
    let status = core::event_status(command).map_err(|error| failure("running kernels", error))?;
    Ok(status == CommandExecutionStatus::Complete)
}

impl Staging {
    /// Stages parts for as long as `kernel` is unfinished, and sends the rest from where it lies.
    pub fn upload(
        &mut self,
        queue: &CommandQueue,
        kernel: Option<&Event>,
        buffer: &Mem,
        content: &[u8],
    ) -> Result<()> {
        let failed = |error| failure("copying to the device", error);
        let no_events = None::<Event>;
        for (part, start) in content.chunks(PART_BYTES).zip((0..).step_by(PART_BYTES)) {
            interrupt::wait_until(|| {
                self.drop_sent()?;
                Ok(self.bytes + part.len() <= MOST_BYTES && self.oldest_first.len() < MOST_PARTS)
            })?;
            if kernel.map_or(Ok(true), has_ended)? {
                let (rest, no_event) = (&content[start..], None::<&mut Event>);
                // SAFETY: the call blocks until `rest` has been read.
                return unsafe {
                    core::enqueue_write_buffer(
                        queue, buffer, true, start, rest, no_events, no_event,
                    )
                }
                .map_err(failed);
            }
            let (bytes, mut sent) = (part.to_vec(), Event::null());
            // SAFETY: the copy is kept, unchanged, until the event has ended.
            unsafe {
                let (no_events, sent) = (None::<Event>, Some(&mut sent));
                core::enqueue_write_buffer(queue, buffer, false, start, &bytes, no_events, sent)
            }
            .map_err(failed)?;
            self.bytes += bytes.len();
            self.oldest_first.push_back(Part { bytes, sent });
            core::flush(queue).map_err(failed)?;
        }
        Ok(())
    }

    pub fn drop_sent(&mut self) -> Result<()> {
        while let Some(oldest) = self.oldest_first.front() {
            let ended = has_ended(&oldest.sent);
            if matches!(ended, Ok(false)) {
                break;
            }
            self.bytes -= oldest.bytes.len();
            self.oldest_first.pop_front();
            ended?;
        }
        Ok(())
    }
}
