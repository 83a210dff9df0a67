//! Sharing device memory with other libraries, which only CUDA can.

use super::Gpu;
use super::buffer::Buffer;
use super::runtime::Address;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::exchange::{Exchange, Loan, Stream};

/// Kernels load this many bytes at once.
const ALIGNMENT: u64 = 16;

impl Exchange for Gpu {
    fn stream(&self) -> Option<Stream> {
        self.memory.enqueue(|runtime| runtime.streams().map(|streams| streams.own())).ok()
    }

    fn lend(&self, image: &Image, stream: Option<Stream>) -> Result<u64> {
        self.memory.enqueue(|runtime| {
            let streams = runtime.streams()?;
            stream.map_or(Ok(()), |theirs| streams.order(streams.own(), theirs))
        })?;
        Ok(image.storage::<Buffer>().lend(stream).0)
    }

    unsafe fn borrow(&self, loan: Loan) -> Result<Image> {
        let Loan { address, dtype, shape, is_read_only, stream, lender } = loan;
        self.memory.enqueue(|runtime| {
            let streams = runtime.streams()?;
            streams.hold_at_most(self.memory.most_in_limbo)?;
            stream.map_or(Ok(()), |theirs| streams.order(theirs, streams.own()))
        })?;
        let bytes = shape.pixels() * dtype.size();
        let lent = self.memory.borrow(Address(address), bytes, lender, stream);
        if address.is_multiple_of(ALIGNMENT) {
            return Ok(Image::lent(dtype, shape, lent, is_read_only));
        }
        let copy = self.memory.allocate(bytes)?;
        copy.overwrite(0, &lent, 0..bytes)?;
        Ok(Image::new(dtype, shape, copy))
    }
}
