//! Tables on their way to and from the device. Recent constants, such as taps, stay there,
//! because even a small upload takes as long as a launch.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use bytemuck::{Pod, cast_slice};

use super::Gpu;
use super::buffer::Buffer;
use crate::cpu::memory::filled;
use crate::error::Result;
use crate::sync::lock;

const KEPT: usize = 64;
const LARGEST_KEPT_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Tables(Mutex<VecDeque<(Vec<u8>, Arc<Buffer>)>>);

impl Gpu {
    /// A buffer that holds `values`, for kernels to read.
    pub(super) fn table<T: Pod>(&self, values: &[T]) -> Result<Arc<Buffer>> {
        let bytes: &[u8] = cast_slice(values);
        let mut newest_first = lock(&self.tables.0);
        if let Some((_, table)) = newest_first.iter().find(|(kept, _)| kept == bytes) {
            return Ok(table.clone());
        }
        let table = Arc::new(self.memory.holding(bytes)?);
        if bytes.len() <= LARGEST_KEPT_BYTES {
            newest_first.push_front((bytes.to_vec(), table.clone()));
            newest_first.truncate(KEPT);
        }
        Ok(table)
    }

    /// The table that `fill` writes on the device.
    pub(super) fn fetched<T: Pod>(
        &self,
        length: usize,
        fill: impl FnOnce(&Buffer) -> Result<()>,
    ) -> Result<Vec<T>> {
        let buffer = self.memory.allocate(length * size_of::<T>())?;
        fill(&buffer)?;
        let mut table = filled(T::zeroed(), length);
        buffer.read(&mut table)?;
        Ok(table)
    }
}
