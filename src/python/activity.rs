//! What `gpuimg.profile` reads.

#[pyo3::pymodule]
pub mod activity {
    use pyo3::prelude::*;

    use crate::activity::*;

    /// What the process has done since it started.
    #[pyclass(frozen, get_all)]
    struct Totals {
        /// Within calls that wait for their device, transfers and compiling included.
        device_seconds: f64,
        transfer_seconds: f64,
        compile_seconds: f64,
        /// Of kernels on a GPU.
        launches: u64,
        uploaded_bytes: u64,
        downloaded_bytes: u64,
    }

    /// The most memory that images took at once.
    #[pyclass(frozen, get_all)]
    struct Peaks {
        host_bytes: u64,
        gpu_bytes: u64,
    }

    #[pyfunction]
    fn totals() -> Totals {
        let seconds = |nanos: &Total| nanos.get() as f64 * 1e-9;
        Totals {
            device_seconds: seconds(&DEVICE_NANOS),
            transfer_seconds: seconds(&TRANSFER_NANOS),
            compile_seconds: seconds(&COMPILE_NANOS),
            launches: LAUNCHES.get(),
            uploaded_bytes: UPLOADED_BYTES.get(),
            downloaded_bytes: DOWNLOADED_BYTES.get(),
        }
    }

    /// Since the last call.
    #[pyfunction]
    fn take_peaks() -> Peaks {
        Peaks { host_bytes: HOST_BYTES.take_peak(), gpu_bytes: GPU_BYTES.take_peak() }
    }
}
