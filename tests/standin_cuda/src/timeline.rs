//! What the host may know to be finished, and the pinned memory that depends on it.
//!
//! Work is done within its call, but a program must not rely on that. So a download to pinned
//! memory shows only after a wait that covers it, and the source of an upload must last until then.

use std::collections::HashMap;

use crate::driver::Handle;
use crate::error::{Result, Status};

/// For each stream, how many of its commands are finished.
pub type Progress = HashMap<Handle, u64>;

struct Transfer {
    stream: Handle,
    command: u64,
    block: usize,
    offset: usize,
    bytes: Vec<u8>,
    is_upload: bool,
}

#[derive(Default)]
pub struct Timeline {
    /// What is finished once each stream is.
    streams: HashMap<Handle, Progress>,
    host: Progress,
    /// The address and size of each block. They are never freed.
    pinned: Vec<(usize, usize)>,
    unfinished: Vec<Transfer>,
}

fn merge(progress: &mut Progress, other: &Progress) {
    for (&stream, &commands) in other {
        let known = progress.entry(stream).or_default();
        *known = commands.max(*known);
    }
}

impl Timeline {
    pub fn pin(&mut self, size: usize) -> usize {
        let address = vec![0xcd_u8; size].leak().as_mut_ptr().expose_provenance();
        self.pinned.push((address, size));
        address
    }

    pub fn add_command(&mut self, stream: Handle) {
        *self.streams.entry(stream).or_default().entry(stream).or_default() += 1;
    }

    pub fn end_of(&self, stream: Handle) -> Progress {
        self.streams.get(&stream).cloned().unwrap_or_default()
    }

    pub fn end_of_all(&self) -> Progress {
        let mut all = Progress::new();
        self.streams.values().for_each(|progress| merge(&mut all, progress));
        all
    }

    pub fn hold_back(&mut self, stream: Handle, until: &Progress) {
        merge(self.streams.entry(stream).or_default(), until);
    }

    /// Takes over the stream's last command, if `host` is pinned.
    pub fn defer(&mut self, stream: Handle, host: usize, bytes: &[u8], is_upload: bool) -> bool {
        let holds =
            |&&(start, size): &&(usize, usize)| start <= host && host + bytes.len() <= start + size;
        let Some(&(block, _)) = self.pinned.iter().find(holds) else { return false };
        let (command, offset, bytes) =
            (self.streams[&stream][&stream], host - block, bytes.to_vec());
        self.unfinished.push(Transfer { stream, command, block, offset, bytes, is_upload });
        true
    }

    pub fn is_known_finished(&self, until: &Progress) -> bool {
        until.iter().all(|(stream, commands)| self.host.get(stream) >= Some(commands))
    }

    /// Whether a real host might have had to wait.
    pub fn wait(&mut self, until: &Progress) -> Result<bool> {
        let before = self.host.clone();
        merge(&mut self.host, until);
        let is_finished = |t: &mut Transfer| self.host.get(&t.stream) >= Some(&t.command);
        for transfer in self.unfinished.extract_if(.., is_finished) {
            let start =
                std::ptr::with_exposed_provenance_mut::<u8>(transfer.block + transfer.offset);
            // SAFETY: the range lies in a pinned block, which a correct program leaves alone until now.
            let host = unsafe { std::slice::from_raw_parts_mut(start, transfer.bytes.len()) };
            if !transfer.is_upload {
                host.copy_from_slice(&transfer.bytes);
            } else if host != transfer.bytes {
                let reason = "pinned memory changed before its upload was known to be finished";
                return Err(Status::LAUNCH_FAILED.because(reason));
            }
        }
        Ok(self.host != before)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_byte(address: usize) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(address)
    }

    #[test]
    fn a_download_shows_only_after_a_wait_that_covers_it() {
        let mut timeline = Timeline::default();
        let host = timeline.pin(1);
        timeline.add_command(1);
        assert!(timeline.defer(1, host, &[7], false));
        for (is_ordered, expected) in [(false, 0xcd), (true, 7)] {
            if is_ordered {
                timeline.hold_back(2, &timeline.end_of(1));
            }
            assert_eq!(timeline.wait(&timeline.end_of(2)).ok(), Some(is_ordered));
            // SAFETY: the byte is pinned.
            assert_eq!(unsafe { first_byte(host).read() }, expected);
        }
    }

    #[test]
    fn changing_the_source_of_an_upload_is_a_finding() {
        let mut timeline = Timeline::default();
        let host = timeline.pin(1);
        timeline.add_command(1);
        timeline.defer(1, host, &[0xcd], true);
        // SAFETY: the byte is pinned.
        unsafe { first_byte(host).write(0) };
        assert!(timeline.wait(&timeline.end_of_all()).is_err());
    }
}
