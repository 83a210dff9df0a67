//! Allocating, copying and filling device memory.

use std::ffi::c_void;

use super::entry::{Code, Out, after_init, in_context, put};
use crate::driver::{Driver, Handle};
use crate::error::{Result, Status};
use crate::machine::global::{Owner, uninitialised};

#[unsafe(no_mangle)]
pub extern "C" fn cuMemAlloc_v2(address: Out<u64>, size: usize) -> Code {
    in_context("cuMemAlloc", |driver, device| {
        if size == 0 || address.is_none() {
            return Err(
                Status::INVALID_VALUE.because("the size is zero or the result pointer is null")
            );
        }
        if size as u64 > driver.free_memory(device) {
            return Err(Status::OUT_OF_MEMORY.into());
        }
        put(address, driver.memory.allocate(device, Owner::Program, size)?)?;
        driver.counts.allocations += 1;
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemFree_v2(address: u64) -> Code {
    in_context(
        "cuMemFree",
        |driver, device| {
            if address == 0 { Ok(()) } else { driver.memory.free(device, address) }
        },
    )
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemHostAlloc(address: Out<usize>, size: usize, _flags: u32) -> Code {
    in_context("cuMemHostAlloc", |driver, _| put(address, driver.timeline.pin(size)))
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemGetInfo_v2(free: Out<usize>, total: Out<usize>) -> Code {
    in_context("cuMemGetInfo", |driver, device| {
        put(free, driver.free_memory(device) as usize)?;
        put(total, driver.devices[device].properties.memory as usize)
    })
}

/// Knows only `CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL`.
#[unsafe(no_mangle)]
pub extern "C" fn cuPointerGetAttribute(ordinal: Out<i32>, attribute: u32, address: u64) -> Code {
    after_init("cuPointerGetAttribute", |driver| {
        let home = (0..driver.devices.len())
            .find(|&device| driver.memory.locate(device, address, 1).is_ok());
        put(ordinal, home.filter(|_| attribute == 9).ok_or(Status::INVALID_VALUE)? as i32)
    })
}

/// # Safety
/// `from` is null or points to `size` readable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemcpyHtoD_v2(to: u64, from: *const c_void, size: usize) -> Code {
    // SAFETY: the contract is the same.
    transfer("cuMemcpyHtoD", size, 0, |driver, device| unsafe {
        upload(driver, device, to, from, size)
    })
}

/// # Safety
/// `from` is null or points to `size` readable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemcpyHtoDAsync_v2(
    to: u64,
    from: *const c_void,
    size: usize,
    stream: Handle,
) -> Code {
    transfer("cuMemcpyHtoDAsync", size, stream, |driver, device| {
        // SAFETY: the contract is the same, and the upload has refused a null pointer.
        let bytes = unsafe {
            upload(driver, device, to, from, size)?;
            std::slice::from_raw_parts(from.cast(), size)
        };
        if driver.timeline.defer(stream, from.addr(), bytes, true) {
            driver.counts.staged_bytes += size as u64;
        }
        Ok(())
    })
}

/// # Safety
/// `to` is null or points to `size` writable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemcpyDtoH_v2(to: *mut c_void, from: u64, size: usize) -> Code {
    transfer("cuMemcpyDtoH", size, 0, |driver, device| {
        driver.counts.synchronisations += 1;
        // SAFETY: the contract is the same.
        unsafe { download(driver, device, to, from, size) }
    })
}

/// # Safety
/// `to` is null or points to `size` writable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemcpyDtoHAsync_v2(
    to: *mut c_void,
    from: u64,
    size: usize,
    stream: Handle,
) -> Code {
    transfer("cuMemcpyDtoHAsync", size, stream, |driver, device| {
        check_not_null(to)?;
        let mut bytes = vec![0u8; size];
        // SAFETY: the vector has that size.
        unsafe { download(driver, device, bytes.as_mut_ptr().cast(), from, size) }?;
        if driver.timeline.defer(stream, to.addr(), &bytes, false) {
            driver.counts.staged_bytes += size as u64;
        } else {
            // SAFETY: by contract `to` has that size too.
            unsafe { bytes.as_ptr().copy_to_nonoverlapping(to.cast(), size) };
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemcpyDtoD_v2(to: u64, from: u64, size: usize) -> Code {
    transfer("cuMemcpyDtoD", size, 0, |driver, device| copy(driver, device, to, from, size))
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemcpyDtoDAsync_v2(to: u64, from: u64, size: usize, stream: Handle) -> Code {
    transfer("cuMemcpyDtoDAsync", size, stream, |driver, device| {
        copy(driver, device, to, from, size)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemsetD8_v2(to: u64, value: u8, count: usize) -> Code {
    fill("cuMemsetD8", to, [value], count, 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemsetD8Async(to: u64, value: u8, count: usize, stream: Handle) -> Code {
    fill("cuMemsetD8Async", to, [value], count, stream)
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemsetD32_v2(to: u64, value: u32, count: usize) -> Code {
    fill("cuMemsetD32", to, value.to_le_bytes(), count, 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemsetD32Async(to: u64, value: u32, count: usize, stream: Handle) -> Code {
    fill("cuMemsetD32Async", to, value.to_le_bytes(), count, stream)
}

/// An empty transfer succeeds whatever its pointers are.
fn transfer(
    call: &str,
    size: usize,
    stream: Handle,
    body: impl FnOnce(&mut Driver, usize) -> Result<()>,
) -> Code {
    in_context(call, |driver, device| {
        driver.check_stream(device, stream)?;
        driver.timeline.add_command(stream);
        if size == 0 { Ok(()) } else { body(driver, device) }
    })
}

/// # Safety
/// `from` is null or points to `size` readable bytes.
unsafe fn upload(
    driver: &mut Driver,
    device: usize,
    to: u64,
    from: *const c_void,
    size: usize,
) -> Result<()> {
    check_not_null(from)?;
    let (storage, range) = driver.memory.locate(device, to, size)?;
    // SAFETY: both sides have `size` bytes, and the caller has no pointer into the storage.
    unsafe { storage.overwrite(range).as_mut_ptr().copy_from_nonoverlapping(from.cast(), size) };
    Ok(())
}

/// # Safety
/// `to` is null or points to `size` writable bytes.
unsafe fn download(
    driver: &mut Driver,
    device: usize,
    to: *mut c_void,
    from: u64,
    size: usize,
) -> Result<()> {
    check_not_null(to)?;
    driver.counts.bytes_to_host += size as u64;
    let (storage, range) = driver.memory.locate(device, from, size)?;
    if let Some(offset) = storage.unwritten(range.clone()).next() {
        return Err(uninitialised(offset, storage.bytes.len()));
    }
    // SAFETY: both sides have `size` bytes, and the caller has no pointer into the storage.
    unsafe { storage.bytes[range].as_ptr().copy_to_nonoverlapping(to.cast(), size) };
    Ok(())
}

/// Uninitialised bytes may be copied, and stay uninitialised.
fn copy(driver: &mut Driver, device: usize, to: u64, from: u64, size: usize) -> Result<()> {
    let (source, range) = driver.memory.locate(device, from, size)?;
    let gaps: Vec<_> = source.unwritten(range.clone()).map(|offset| offset - range.start).collect();
    let bytes = source.bytes[range].to_vec();
    let (destination, range) = driver.memory.locate(device, to, size)?;
    destination.overwrite(range.clone()).copy_from_slice(&bytes);
    for gap in gaps {
        destination.mark_unwritten(range.start + gap);
    }
    Ok(())
}

fn fill<const N: usize>(
    call: &str,
    to: u64,
    pattern: [u8; N],
    count: usize,
    stream: Handle,
) -> Code {
    transfer(call, count, stream, |driver, device| {
        if !to.is_multiple_of(N as u64) {
            return Err(Status::INVALID_VALUE.because(format!("misaligned, at {to:#x}")));
        }
        let (storage, range) = driver.memory.locate(device, to, count.saturating_mul(N))?;
        storage.overwrite(range).as_chunks_mut().0.fill(pattern);
        Ok(())
    })
}

fn check_not_null(host: *const c_void) -> Result<()> {
    if host.is_null() {
        Err(Status::INVALID_VALUE.because("the host pointer is null"))
    } else {
        Ok(())
    }
}
