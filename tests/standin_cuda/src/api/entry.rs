//! What every call does first and last: the lock, scripted failures, the context, sticky errors.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::sync::{LazyLock, Mutex, PoisonError};

use super::SCRIPTABLE_CALLS;
use crate::driver::{Driver, Handle};
use crate::error::{Result, Status};
use crate::timeline::Progress;

/// `CUresult`
pub type Code = u32;

pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

static DRIVER: LazyLock<Result<Mutex<Driver>>> =
    LazyLock::new(|| Driver::from_environment().map(Mutex::new));

thread_local! {
    // Without a destructor it still serves calls made from other thread-local destructors.
    static CONTEXTS: ManuallyDrop<RefCell<Vec<Handle>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
    /// The stream or event that this thread's last call in a context found unfinished.
    static REFUSED: Cell<Option<Handle>> = const { Cell::new(None) };
}

pub fn with_context_stack<T>(action: impl FnOnce(&mut Vec<Handle>) -> T) -> T {
    CONTEXTS.with(|stack| action(&mut stack.borrow_mut()))
}

pub fn with_driver<T>(action: impl FnOnce(&mut Driver) -> Result<T>) -> Result<T> {
    let driver = DRIVER.as_ref().map_err(Clone::clone)?;
    action(&mut driver.lock().unwrap_or_else(PoisonError::into_inner))
}

pub fn put<T>(out: Out<T>, value: T) -> Result<()> {
    out.ok_or(Status::INVALID_VALUE)?.write(value);
    Ok(())
}

/// A call that works before `cuInit`.
pub fn any_time(call: &str, body: impl FnOnce(&mut Driver) -> Result<()>) -> Code {
    report(
        call,
        with_driver(|driver| {
            scripted_failure(driver, call)?;
            body(driver)
        }),
    )
}

pub fn after_init(call: &str, body: impl FnOnce(&mut Driver) -> Result<()>) -> Code {
    any_time(call, |driver| {
        check_initialised(driver)?;
        body(driver)
    })
}

/// A call that needs a current context. The body gets the index of its device.
pub fn in_context(call: &str, body: impl FnOnce(&mut Driver, usize) -> Result<()>) -> Code {
    REFUSED.set(None);
    report(
        call,
        with_driver(|driver| {
            check_initialised(driver)?;
            let context = with_context_stack(|stack| stack.last().copied()).ok_or_else(|| {
                Status::INVALID_CONTEXT.because("no context is current on this thread")
            })?;
            let device = driver.device_of_context(context)?;
            if driver.devices[device].references == 0 {
                return Err(
                    Status::CONTEXT_IS_DESTROYED.because("the current context was released")
                );
            }
            if let Some(status) = driver.devices[device].sticky_error {
                return Err(status.into());
            }
            scripted_failure(driver, call).and_then(|()| body(driver, device)).inspect_err(
                |error| {
                    driver.devices[device].sticky_error =
                        Some(error.status).filter(|status| status.is_sticky());
                },
            )
        }),
    )
}

/// Work is unfinished until the host waits for it. To ask twice in a row is to wait; once is a glance.
pub fn query(
    call: &str,
    handle: Handle,
    work: impl FnOnce(&Driver, usize) -> Result<Progress>,
) -> Code {
    let asks_again = REFUSED.get() == Some(handle);
    in_context(call, |driver, device| {
        let until = work(driver, device)?;
        if !asks_again && !driver.timeline.is_known_finished(&until) {
            REFUSED.set(Some(handle));
            return Err(Status::NOT_READY.into());
        }
        driver.counts.synchronisations += u64::from(driver.timeline.wait(&until)?);
        Ok(())
    })
}

fn check_initialised(driver: &Driver) -> Result<()> {
    if driver.devices.is_empty() { Err(Status::NOT_INITIALIZED.into()) } else { Ok(()) }
}

fn scripted_failure(driver: &mut Driver, call: &str) -> Result<()> {
    debug_assert!(SCRIPTABLE_CALLS.contains(&call), "{call} is not listed");
    Ok(driver.script.failures.get_mut(call).map_or(Ok(()), |failure| failure.next_call())?)
}

pub fn report(call: &str, outcome: Result<()>) -> Code {
    let Err(error) = outcome else { return 0 };
    if !error.reason.is_empty() {
        // One write keeps the line whole, and a closed stderr must not hide the code.
        let _ = std::io::stderr()
            .write_all(format!("stand-in CUDA: {call}: {}\n", error.reason).as_bytes());
    }
    error.status.0
}
