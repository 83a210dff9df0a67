//! The border that all work crosses: the GIL is released, and no panic gets out.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::interrupt;

pyo3::import_exception!(gpuimg._base.errors, ArgumentError);
pyo3::import_exception!(gpuimg._base.errors, DeviceError);
pyo3::import_exception!(gpuimg._base.errors, OutOfMemoryError);
pyo3::import_exception!(gpuimg._base.errors, InternalError);

thread_local! {
    /// By the signal handler that stopped the work.
    static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
}

fn a_signal_handler_raises() -> bool {
    let raised = Python::try_attach(|py| py.check_signals().err()).flatten();
    raised.map(|error| RAISED.set(Some(error))).is_some()
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Argument(text) => ArgumentError::new_err(text),
            Error::Device(text) => DeviceError::new_err(text),
            Error::OutOfMemory(text) => OutOfMemoryError::new_err(text),
            Error::Interrupted => RAISED.take().unwrap_or_else(|| PyKeyboardInterrupt::new_err(())),
        }
    }
}

pub fn work<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    let work = AssertUnwindSafe(|| interrupt::watched(a_signal_handler_raises, work));
    match py.detach(|| catch_unwind(work)) {
        Ok(result) => Ok(result?),
        Err(panic) => {
            if let Some(error) = panic.downcast_ref::<Error>() {
                return Err(error.clone().into());
            }
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            let cause = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
            Err(InternalError::new_err(format!(
                "a fault in gpuimg itself: {cause}. Please report it with the output of `gpuimg info`."
            )))
        }
    }
}
