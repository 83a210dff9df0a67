//! Events. They mark a place in the [timeline](crate::timeline).

use std::time::Instant;

use super::entry::{Code, Out, in_context, put, query};
use crate::driver::{Driver, Event, Handle, Mark};
use crate::error::{Result, Status};
use crate::timeline::Progress;

#[unsafe(no_mangle)]
pub extern "C" fn cuEventCreate(event: Out<Handle>, flags: u32) -> Code {
    const DISABLE_TIMING: u32 = 2;
    in_context("cuEventCreate", |driver, _| {
        let handle = driver.new_handle();
        driver.events.insert(handle, Event { is_timed: flags & DISABLE_TIMING == 0, mark: None });
        put(event, handle)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuEventRecord(event: Handle, stream: Handle) -> Code {
    in_context("cuEventRecord", |driver, device| {
        driver.check_stream(device, stream)?;
        record(driver, event, stream, driver.timeline.end_of(stream))
    })
}

/// An older driver lacks this symbol; here it refuses the call.
#[unsafe(no_mangle)]
pub extern "C" fn cuCtxRecordEvent(context: Handle, event: Handle) -> Code {
    in_context("cuCtxRecordEvent", |driver, _| {
        if driver.script.driver_version < 12050 {
            return Err(Status::NOT_SUPPORTED.into());
        }
        driver.device_of_context(context)?;
        record(driver, event, context, driver.timeline.end_of_all())
    })
}

fn record(driver: &mut Driver, event: Handle, source: Handle, until: Progress) -> Result<()> {
    let event = driver.events.get_mut(&event).ok_or(Status::INVALID_HANDLE)?;
    event.mark = Some(Mark { source, until, time: Instant::now() });
    Ok(())
}

fn find(driver: &Driver, event: Handle) -> Result<&Event> {
    Ok(driver.events.get(&event).ok_or(Status::INVALID_HANDLE)?)
}

/// An event that was never recorded stands for no work.
fn work_before(driver: &Driver, event: Handle) -> Result<Progress> {
    Ok(find(driver, event)?.mark.as_ref().map(|mark| mark.until.clone()).unwrap_or_default())
}

#[unsafe(no_mangle)]
pub extern "C" fn cuStreamWaitEvent(stream: Handle, event: Handle, _flags: u32) -> Code {
    in_context("cuStreamWaitEvent", |driver, device| {
        driver.check_stream(device, stream)?;
        if let Some(mark) = find(driver, event)?.mark.clone() {
            driver.last_wait = (stream, mark.source);
            driver.timeline.hold_back(stream, &mark.until);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuEventSynchronize(event: Handle) -> Code {
    in_context("cuEventSynchronize", |driver, _| {
        let until = work_before(driver, event)?;
        driver.counts.synchronisations += u64::from(driver.timeline.wait(&until)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuEventQuery(event: Handle) -> Code {
    query("cuEventQuery", event, |driver, _| work_before(driver, event))
}

/// The time that the interpreter took, which says nothing of a GPU.
#[unsafe(no_mangle)]
pub extern "C" fn cuEventElapsedTime(milliseconds: Out<f32>, start: Handle, end: Handle) -> Code {
    in_context("cuEventElapsedTime", |driver, _| {
        let time_of = |event| -> Result<Instant> {
            let event = find(driver, event)?;
            let mark = event.mark.as_ref().filter(|_| event.is_timed);
            let mark = mark.ok_or(Status::INVALID_HANDLE)?;
            let is_reached = driver.timeline.is_known_finished(&mark.until);
            Ok(is_reached.then_some(mark.time).ok_or(Status::NOT_READY)?)
        };
        put(milliseconds, 1000.0 * time_of(end)?.duration_since(time_of(start)?).as_secs_f32())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuEventDestroy_v2(event: Handle) -> Code {
    in_context("cuEventDestroy", |driver, _| {
        Ok(driver.events.remove(&event).map(drop).ok_or(Status::INVALID_HANDLE)?)
    })
}
