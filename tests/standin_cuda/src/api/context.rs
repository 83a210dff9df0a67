//! Primary contexts, the stack of current contexts, and streams.

use super::entry::{Code, Out, after_init, in_context, put, query, with_context_stack};
use crate::driver::{FIRST_CONTEXT, Handle};
use crate::error::Status;

#[unsafe(no_mangle)]
pub extern "C" fn cuDevicePrimaryCtxRetain(context: Out<Handle>, ordinal: i32) -> Code {
    after_init("cuDevicePrimaryCtxRetain", |driver| {
        let device = driver.device(ordinal)?;
        put(context, FIRST_CONTEXT + ordinal as usize)?;
        device.references += 1;
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuDevicePrimaryCtxRelease_v2(ordinal: i32) -> Code {
    after_init("cuDevicePrimaryCtxRelease", |driver| {
        let device = driver.device(ordinal)?;
        device.references = device.references.checked_sub(1).ok_or(Status::INVALID_CONTEXT)?;
        if device.references == 0 {
            driver.destroy_context(ordinal as usize);
        }
        Ok(())
    })
}

/// Replaces the top of the stack; a null context pops it.
#[unsafe(no_mangle)]
pub extern "C" fn cuCtxSetCurrent(context: Handle) -> Code {
    after_init("cuCtxSetCurrent", |driver| {
        if context != 0 {
            driver.device_of_context(context)?;
        }
        with_context_stack(|stack| {
            stack.pop();
            stack.extend((context != 0).then_some(context));
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuCtxGetCurrent(context: Out<Handle>) -> Code {
    after_init("cuCtxGetCurrent", |_| {
        put(context, with_context_stack(|stack| stack.last().copied().unwrap_or(0)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuCtxPushCurrent_v2(context: Handle) -> Code {
    after_init("cuCtxPushCurrent", |driver| {
        driver.device_of_context(context)?;
        with_context_stack(|stack| stack.push(context));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuCtxPopCurrent_v2(context: Out<Handle>) -> Code {
    after_init("cuCtxPopCurrent", |_| {
        let popped = with_context_stack(Vec::pop).ok_or(Status::INVALID_CONTEXT)?;
        if context.is_some() { put(context, popped) } else { Ok(()) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuCtxSynchronize() -> Code {
    in_context("cuCtxSynchronize", |driver, _| {
        driver.counts.synchronisations += 1;
        driver.counts.context_synchronisations += 1;
        driver.timeline.wait(&driver.timeline.end_of_all()).map(drop)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuStreamCreate(stream: Out<Handle>, flags: u32) -> Code {
    const NON_BLOCKING: u32 = 1;
    in_context("cuStreamCreate", |driver, device| {
        if flags & !NON_BLOCKING != 0 {
            return Err(Status::INVALID_VALUE.because(format!("unknown flags {flags}")));
        }
        put(stream, driver.create_stream(device))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuStreamDestroy_v2(stream: Handle) -> Code {
    in_context("cuStreamDestroy", |driver, device| driver.destroy_stream(device, stream))
}

#[unsafe(no_mangle)]
pub extern "C" fn cuStreamSynchronize(stream: Handle) -> Code {
    in_context("cuStreamSynchronize", |driver, device| {
        driver.check_stream(device, stream)?;
        driver.counts.synchronisations += 1;
        driver.timeline.wait(&driver.timeline.end_of(stream)).map(drop)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuStreamQuery(stream: Handle) -> Code {
    query("cuStreamQuery", stream, |driver, device| {
        driver.check_stream(device, stream).map(|()| driver.timeline.end_of(stream))
    })
}
