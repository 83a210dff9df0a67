//! `CUresult` codes, and the explanation that goes to stderr with one.

use std::ffi::CStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(pub u32);

macro_rules! statuses {
    ($($code:literal $name:ident $text:literal,)*) => {
        #[allow(dead_code, reason = "some codes arise only from a script")]
        impl Status {
            $(pub const $name: Status = Status($code);)*

            /// The name and the description, for the codes listed here.
            pub fn strings(self) -> Option<(&'static CStr, &'static CStr)> {
                let (name, text) = match self.0 {
                    0 => ("CUDA_SUCCESS\0", c"no error"),
                    $($code => (concat!("CUDA_ERROR_", stringify!($name), "\0"), $text),)*
                    _ => return None,
                };
                Some((CStr::from_bytes_with_nul(name.as_bytes()).ok()?, text))
            }
        }
    };
}

statuses! {
    1 INVALID_VALUE c"an argument is invalid",
    2 OUT_OF_MEMORY c"out of memory",
    3 NOT_INITIALIZED c"the driver is not initialised",
    4 DEINITIALIZED c"the driver is shutting down",
    34 STUB_LIBRARY c"the loaded driver is a stub library",
    46 DEVICE_UNAVAILABLE c"the device is busy or unavailable",
    100 NO_DEVICE c"no CUDA device is visible",
    101 INVALID_DEVICE c"no device has this ordinal",
    200 INVALID_IMAGE c"the kernel image is invalid",
    201 INVALID_CONTEXT c"no valid context is current",
    209 NO_BINARY_FOR_GPU c"the kernel image is for another architecture",
    214 ECC_UNCORRECTABLE c"the memory has an uncorrectable ECC error",
    218 INVALID_PTX c"the PTX could not be compiled",
    221 JIT_COMPILER_NOT_FOUND c"the PTX compiler library is missing",
    222 UNSUPPORTED_PTX_VERSION c"the PTX is newer than the driver",
    304 OPERATING_SYSTEM c"a system call failed",
    400 INVALID_HANDLE c"a handle is invalid",
    500 NOT_FOUND c"no symbol has this name",
    600 NOT_READY c"the work is not finished yet",
    700 ILLEGAL_ADDRESS c"an illegal address was accessed",
    701 LAUNCH_OUT_OF_RESOURCES c"the launch needs too many resources",
    702 LAUNCH_TIMEOUT c"the launch timed out",
    709 CONTEXT_IS_DESTROYED c"the context was destroyed",
    716 MISALIGNED_ADDRESS c"a misaligned address was accessed",
    719 LAUNCH_FAILED c"the launch failed",
    800 NOT_PERMITTED c"the operation is not permitted",
    801 NOT_SUPPORTED c"the operation is not supported",
    802 SYSTEM_NOT_READY c"the system is not ready",
    803 SYSTEM_DRIVER_MISMATCH c"the kernel module and the driver library differ in version",
    804 COMPAT_NOT_SUPPORTED_ON_DEVICE c"the device has no forward compatibility",
    999 UNKNOWN c"unknown error",
}

impl Status {
    /// Whether the error spoils its context until that is destroyed.
    pub fn is_sticky(self) -> bool {
        matches!(self.0, 214 | 700 | 702 | 716 | 719)
    }

    #[cold]
    pub fn because(self, reason: impl Into<String>) -> Error {
        Error { status: self, reason: reason.into().into() }
    }
}

#[derive(Clone, Debug)]
pub struct Error {
    pub status: Status,
    /// Empty for outcomes that a correct program meets, such as a full device.
    pub reason: Box<str>,
}

impl From<Status> for Error {
    fn from(status: Status) -> Self {
        status.because("")
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
