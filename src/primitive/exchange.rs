//! Sharing memory with other libraries in the process.

use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};

/// A CUDA stream as DLPack names it: 1 and 2 are the default streams, and others are handles.
pub type Stream = u64;

/// The default stream that all threads share.
pub const DEFAULT_STREAM: Stream = 1;

/// Keeps another library's memory in place.
pub type Lender = Box<dyn Send + Sync>;

/// Pixels in a row that belong to another library.
pub struct Loan {
    pub address: u64,
    pub dtype: DType,
    pub shape: Shape,
    pub is_read_only: bool,
    /// Where the lender works on them. Our work follows what it holds now, and it follows our
    /// work when the loan ends, so it must last as long as `lender`.
    pub stream: Option<Stream>,
    pub lender: Lender,
}

pub trait Exchange {
    /// The stream on which this backend works, if it has one.
    fn stream(&self) -> Option<Stream>;

    /// The image's address. What is queued on `stream` from now on follows our work. Without a
    /// stream, the borrower may use any.
    fn lend(&self, image: &Image, stream: Option<Stream>) -> Result<u64>;

    /// An image of the lent memory, or of a copy if it is not aligned as kernels need.
    ///
    /// # Safety
    /// The loan's pixels must lie on this device, and stay there while its lender lives.
    unsafe fn borrow(&self, loan: Loan) -> Result<Image>;
}
