//! Exports that no real driver has.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};

use super::entry::{report, with_driver};
use crate::error::Status;

/// A count over the whole process, or `u64::MAX` for an unknown name.
///
/// # Safety
/// `name` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn standin_count(name: *const c_char) -> u64 {
    // SAFETY: by contract it is a C string.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    let count = with_driver(|driver| {
        Ok(match &*name {
            "launches" => driver.counts.launches,
            "synchronisations" => driver.counts.synchronisations,
            "context_synchronisations" => driver.counts.context_synchronisations,
            "bytes_to_host" => driver.counts.bytes_to_host,
            "allocations" => driver.counts.allocations,
            "module_loads" => driver.counts.module_loads,
            "global_atomics" => driver.counts.global_atomics,
            "staged_bytes" => driver.counts.staged_bytes,
            "global_requests" => driver.counts.global_requests,
            "global_sectors" => driver.counts.global_sectors,
            "wide_sectors" => driver.counts.wide_sectors,
            "shared_requests" => driver.counts.shared_requests,
            "bank_conflicts" => driver.counts.bank_conflicts,
            "waiting_stream" => driver.last_wait.0 as u64,
            "awaited_stream" => driver.last_wait.1 as u64,
            "steps" => driver.counts.steps,
            "bytes_allocated" => {
                (0..driver.devices.len()).map(|device| driver.memory.used(device)).sum()
            }
            _ => return Err(Status::INVALID_VALUE.because(format!("unknown count \"{name}\""))),
        })
    });
    count.unwrap_or_else(|error| {
        report("standin_count", Err(error));
        u64::MAX
    })
}

/// Sets the seed of all later launches.
#[unsafe(no_mangle)]
pub extern "C" fn standin_set_seed(seed: u64) {
    let outcome = with_driver(|driver| {
        driver.script.seed = seed;
        Ok(())
    });
    report("standin_set_seed", outcome);
}

/// Whether later launches count their requests, sectors and bank conflicts.
#[unsafe(no_mangle)]
pub extern "C" fn standin_set_tracing(is_tracing: bool) {
    let outcome = with_driver(|driver| {
        driver.counts.is_tracing = is_tracing;
        Ok(())
    });
    report("standin_set_tracing", outcome);
}

/// Starts to note the work of each launch.
#[unsafe(no_mangle)]
pub extern "C" fn standin_start_recording() {
    let outcome = with_driver(|driver| {
        driver.counts.recorded = Some(Vec::new());
        Ok(())
    });
    report("standin_start_recording", outcome);
}

/// The launches since the recording started, as JSON that lasts until this thread's next call.
#[unsafe(no_mangle)]
pub extern "C" fn standin_end_recording() -> *const c_char {
    thread_local!(static TEXT: RefCell<CString> = RefCell::default());
    let recorded = with_driver(|driver| Ok(driver.counts.recorded.take())).ok().flatten();
    let json = serde_json::Value::from(recorded.unwrap_or_default()).to_string();
    TEXT.set(CString::new(json).expect("JSON holds no zero"));
    TEXT.with_borrow(|text| text.as_ptr())
}
