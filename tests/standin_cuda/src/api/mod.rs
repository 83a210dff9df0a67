//! The exported C functions. All work is done within the call, under one lock.
//!
//! Results are written through `Option<&mut MaybeUninit<T>>`, which has the layout of C's `T *`.

#![allow(non_snake_case, reason = "the names are NVIDIA's")]

mod context;
mod device;
mod entry;
mod event;
mod memory;
mod module;
mod testing;

pub use context::*;
pub use device::*;
pub use event::*;
pub use memory::*;
pub use module::*;
pub use testing::*;

/// The calls that a script can make fail, without their `_v2`.
pub(crate) const SCRIPTABLE_CALLS: &[&str] = &[
    "cuInit",
    "cuDriverGetVersion",
    "cuDeviceGetCount",
    "cuDeviceGet",
    "cuDeviceGetName",
    "cuDeviceGetUuid",
    "cuDeviceTotalMem",
    "cuDeviceGetAttribute",
    "cuDevicePrimaryCtxRetain",
    "cuDevicePrimaryCtxRelease",
    "cuCtxSetCurrent",
    "cuCtxGetCurrent",
    "cuCtxPushCurrent",
    "cuCtxPopCurrent",
    "cuCtxSynchronize",
    "cuStreamCreate",
    "cuStreamDestroy",
    "cuStreamSynchronize",
    "cuStreamQuery",
    "cuStreamWaitEvent",
    "cuEventQuery",
    "cuEventCreate",
    "cuEventRecord",
    "cuCtxRecordEvent",
    "cuEventElapsedTime",
    "cuEventSynchronize",
    "cuEventDestroy",
    "cuPointerGetAttribute",
    "cuMemAlloc",
    "cuMemFree",
    "cuMemHostAlloc",
    "cuMemGetInfo",
    "cuMemcpyHtoD",
    "cuMemcpyDtoH",
    "cuMemcpyDtoD",
    "cuMemcpyHtoDAsync",
    "cuMemcpyDtoHAsync",
    "cuMemcpyDtoDAsync",
    "cuMemsetD8",
    "cuMemsetD32",
    "cuMemsetD8Async",
    "cuMemsetD32Async",
    "cuModuleLoadData",
    "cuModuleUnload",
    "cuModuleGetFunction",
    "cuLaunchKernel",
];
