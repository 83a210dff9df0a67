//! What one thread can address. Every access of a kernel passes through [`Memory::access`].

use super::Counts;
use super::global::{self, GlobalMemory};
use super::layout::{Layout, Segment};
use super::storage::Storage;
use super::traffic::Access;
use super::work::{ThreadSteps, Work};
use crate::error::{Error, Result, Status};
use crate::ptx::Space;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Intent {
    Read,
    Write,
    Atomic,
}

/// The memory that all threads of a launch have in common.
pub struct Common<'a> {
    pub device: usize,
    pub global: &'a mut GlobalMemory,
    pub counts: &'a mut Counts,
    pub work: Work,
    pub parameters: Segment,
    pub constants: Segment,
    pub shared_layout: Layout,
    pub local_layout: &'a Layout,
}

pub struct Memory<'a, 'launch> {
    pub common: &'a mut Common<'launch>,
    pub shared: &'a mut Storage,
    pub local: &'a mut [u8],
    pub log: &'a mut Vec<Access>,
    pub steps: &'a mut ThreadSteps,
    /// The step that is running.
    pub step: u32,
}

const WINDOWS: [Space; 4] = [Space::Shared, Space::Local, Space::Const, Space::Param];

/// Where a space starts among generic addresses. Global addresses are generic as they are.
pub fn window(space: Space) -> u64 {
    WINDOWS
        .iter()
        .position(|&windowed| windowed == space)
        .map_or(0, |index| (index as u64 + 1) << 32)
}

fn space_of(generic_address: u64) -> Space {
    *WINDOWS.get(((generic_address >> 32) as usize).wrapping_sub(1)).unwrap_or(&Space::Global)
}

impl Memory<'_, '_> {
    /// The `length` bytes at `address`, a whole vector at once, after every check.
    #[inline(always)]
    pub fn access(
        &mut self,
        space: Space,
        address: u64,
        length: usize,
        intent: Intent,
    ) -> Result<&mut [u8]> {
        let space = if space == Space::Generic { space_of(address) } else { space };
        if self.common.counts.is_tracing && matches!(space, Space::Global | Space::Shared) {
            let (step, is_shared) = (self.step, space == Space::Shared);
            self.log.push(Access { step, is_shared, length: length as u8, address });
        }
        self.checked(space, address, length, intent)
            .map_err(|error| explain(error, space, length, intent))
    }

    #[inline(always)]
    fn checked(
        &mut self,
        space: Space,
        address: u64,
        length: usize,
        intent: Intent,
    ) -> Result<&mut [u8]> {
        if address as usize & (length - 1) != 0 {
            return Err(Status::ILLEGAL_ADDRESS.because(format!("misaligned, at {address:#x}")));
        }
        let common = &mut *self.common;
        let reads = intent != Intent::Write;
        let (layout, bytes) = match (space, intent) {
            (Space::Global, _) => {
                if intent == Intent::Atomic {
                    common.counts.global_atomics += 1;
                    if common.counts.recorded.is_some() {
                        *common.work.atomics.entry(address).or_default() += 1;
                    }
                }
                let (storage, range) = common.global.locate(common.device, address, length)?;
                let size = storage.bytes.len();
                return storage
                    .access(range.start, length, reads)
                    .ok_or_else(|| global::uninitialised(range.start, size));
            }
            (Space::Shared, _) => {
                let layout = &common.shared_layout;
                return self
                    .shared
                    .access(layout.locate(address, length)?, length, reads)
                    .ok_or_else(|| {
                        Status::LAUNCH_FAILED
                            .because(format!("uninitialised, {}", layout.describe(address)))
                    });
            }
            (Space::Local, Intent::Read | Intent::Write) => (common.local_layout, &mut *self.local),
            (Space::Param, Intent::Read) => {
                (&common.parameters.layout, &mut common.parameters.bytes[..])
            }
            (Space::Const, Intent::Read) => {
                (&common.constants.layout, &mut common.constants.bytes[..])
            }
            _ => return Err(Status::ILLEGAL_ADDRESS.because("not allowed in this space")),
        };
        let offset = layout.locate(address, length)?;
        Ok(&mut bytes[offset..offset + length])
    }
}

#[cold]
fn explain(error: Error, space: Space, length: usize, intent: Intent) -> Error {
    let access = format!("{length}-byte {space:?} {intent:?}").to_lowercase();
    error.status.because(format!("{access}: {}", error.reason))
}
