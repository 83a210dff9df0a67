//! Memory that goes to, and comes from, other array libraries.

#[pyo3::pymodule]
pub mod exchange {
    use pyo3::prelude::*;

    use crate::device;
    use crate::dtype::DType;
    use crate::image::Shape;
    use crate::primitive::exchange::{Loan, Stream};
    use crate::python::call::work;
    use crate::python::device::PyDevice;
    #[pymodule_export]
    use crate::python::dlpack::Taken;
    use crate::python::dlpack::{self, Offer};
    use crate::python::image::PyImage;

    #[pyfunction]
    fn stream(py: Python, device: PyDevice) -> PyResult<Option<Stream>> {
        work(py, || Ok(device.0.backend()?.stream()))
    }

    /// The ordinal of the CUDA device that holds this address.
    #[pyfunction]
    fn cuda_ordinal(py: Python, address: u64) -> PyResult<i32> {
        work(py, || device::cuda_ordinal_of(address))
    }

    /// For a reader that holds no reference of its own, so the image counts as shared for good.
    #[pyfunction]
    fn address(py: Python, image: &PyImage) -> PyResult<u64> {
        image.measure(py, |backend, image| {
            let address = backend.lend(image, None)?;
            image.share_for_good();
            backend.synchronize().map(|()| address)
        })
    }

    #[pyfunction]
    fn capsule<'py>(
        py: Python<'py>,
        image: &PyImage,
        shape: Vec<i64>,
        device: [i32; 2],
        stream: Option<Stream>,
        is_versioned: bool,
        is_copy: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let address = image.measure(py, |backend, image| backend.lend(image, stream))?;
        let image = image.image.clone();
        image.make_writable();
        dlpack::give(py, Offer { image, address, shape, device, is_versioned, is_copy })
    }

    #[pyfunction]
    fn take(capsule: &Bound<'_, PyAny>) -> PyResult<Taken> {
        dlpack::take(capsule)
    }

    #[pyfunction]
    fn borrow(
        py: Python,
        device: PyDevice,
        pixels: (u64, Vec<usize>, String),
        is_read_only: bool,
        stream: Option<Stream>,
        lender: Py<PyAny>,
    ) -> PyResult<PyImage> {
        PyImage::produce(py, device, |backend| {
            let (address, lengths, dtype) = pixels;
            let (dtype, shape) = (DType::from_name(&dtype)?, Shape::from_lengths(&lengths)?);
            let lender = Box::new(lender);
            // SAFETY: the lender described these pixels by DLPack or by an array interface.
            unsafe { backend.borrow(Loan { address, dtype, shape, is_read_only, stream, lender }) }
        })
    }
}
