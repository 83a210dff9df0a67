//! An image and its device, with what every family of algorithms needs of it.

use std::sync::atomic::{AtomicBool, Ordering};

use numpy::PyUntypedArray;
use pyo3::prelude::*;

use super::call::{ArgumentError, work};
use super::device::PyDevice;
use super::host_array;
use super::map::map::PySum;
use crate::activity::DEVICE_NANOS;
use crate::algorithm::{convert, statistics};
use crate::cpu::memory::HostMemory;
use crate::cpu::{Cpu, gather};
use crate::device::Api;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Extremes, Image, Shape};
use crate::interrupt;
use crate::primitive::Backend;

static WAITS: AtomicBool = AtomicBool::new(false);

/// Whether each call waits for its device, so that it can be timed. Returns the earlier setting.
#[pyfunction]
pub fn set_waiting(waits: bool) -> bool {
    WAITS.swap(waits, Ordering::Relaxed)
}

fn work_on<T: Send>(
    py: Python,
    device: PyDevice,
    job: impl FnOnce(&dyn Backend) -> Result<T> + Send,
) -> PyResult<T> {
    work(py, || {
        let backend = device.0.backend()?;
        if !WAITS.load(Ordering::Relaxed) {
            return job(&*backend);
        }
        DEVICE_NANOS.time(|| job(&*backend).and_then(|made| backend.synchronize().map(|()| made)))
    })
}

fn is_small(backend: &dyn Backend, image: &Image) -> Result<bool> {
    Ok(image.shape.pixels() == 0 || statistics::extremes(backend, image)?.are_small())
}

#[pyclass(frozen, name = "Image", module = "gpuimg._core")]
pub struct PyImage {
    #[pyo3(get)]
    pub device: PyDevice,
    pub image: Image,
}

impl PyImage {
    pub fn produce(
        py: Python,
        device: PyDevice,
        make: impl FnOnce(&dyn Backend) -> Result<Image> + Send,
    ) -> PyResult<Self> {
        Ok(Self { device, image: work_on(py, device, make)? })
    }

    /// The result never shares memory with this image.
    pub fn derive(
        &self,
        py: Python,
        make: impl FnOnce(&dyn Backend, &Image) -> Result<Image> + Send,
    ) -> PyResult<Self> {
        Self::produce(py, self.device, |backend| match make(backend, &self.image)? {
            made if made.shares_memory(&self.image) => convert::cast(backend, &made, made.dtype),
            made => Ok(made),
        })
    }

    pub fn measure<T: Send>(
        &self,
        py: Python,
        measure: impl FnOnce(&dyn Backend, &Image) -> Result<T> + Send,
    ) -> PyResult<T> {
        work_on(py, self.device, |backend| measure(backend, &self.image))
    }

    /// As `measure`, for work that writes to this image.
    pub fn change(
        &self,
        py: Python,
        change: impl FnOnce(&dyn Backend, &Image) -> Result<()> + Send,
    ) -> PyResult<()> {
        if self.image.is_read_only() {
            return Err(ArgumentError::new_err(
                "the library that lent this array made it read-only; change a copy() instead",
            ));
        }
        self.measure(py, |backend, image| interrupt::unwatched(|| change(backend, image)))
    }

    /// The image of another operand, which must be on the same device.
    pub fn beside<'a>(&self, other: &'a Self) -> PyResult<&'a Image> {
        if self.device != other.device {
            let (ours, theirs) = (self.device.selector(), other.device.selector());
            return Err(ArgumentError::new_err(format!(
                "the images are on two devices, {ours} and {theirs}; move one with .to(device)"
            )));
        }
        Ok(&other.image)
    }

    fn uploaded(py: Python, device: PyDevice, host: &Image) -> PyResult<Self> {
        Self::produce(py, device, |backend| {
            let image = backend.upload(host)?;
            if device.0.description.api != Api::Cpu && matches!(host.dtype, DType::U32 | DType::I32)
            {
                image.note_smallness(is_small(&Cpu, host)?);
            }
            Ok(image)
        })
    }

    fn is_on_cpu(&self) -> bool {
        self.device.0.description.api == Api::Cpu
    }
}

#[pymethods]
impl PyImage {
    /// With `borrow`, an image on the CPU may keep reading the array's own memory.
    #[staticmethod]
    fn from_numpy(
        array: &Bound<'_, PyUntypedArray>,
        device: PyDevice,
        borrow: bool,
    ) -> PyResult<Self> {
        let host = host_array::to_image(array)?;
        if device.0.description.api == Api::Cpu
            && (borrow || !host.storage::<HostMemory>().is_borrowed())
        {
            return Ok(Self { device, image: host });
        }
        Self::uploaded(array.py(), device, &host)
    }

    #[staticmethod]
    fn zeros(py: Python, device: PyDevice, shape: Vec<usize>, dtype: &str) -> PyResult<Self> {
        Self::produce(py, device, |backend| {
            let zeros = backend.zeros(DType::from_name(dtype)?, Shape::from_lengths(&shape)?)?;
            zeros.note_smallness(true);
            Ok(zeros)
        })
    }

    /// Whether an array whose last axis holds colours has equal red, green and blue.
    #[staticmethod]
    fn is_grey(array: &Bound<'_, PyUntypedArray>) -> PyResult<bool> {
        let host = host_array::to_image(array)?;
        work(array.py(), || Ok(gather::is_grey(&host)))
    }

    #[getter]
    fn dtype(&self) -> &'static str {
        self.image.dtype.name()
    }

    /// Whether someone else, such as NumPy, may be looking at this very memory.
    #[getter]
    fn is_shared(&self) -> bool {
        self.image.is_writable() && self.image.has_other_holders()
    }

    #[getter]
    fn is_read_only(&self) -> bool {
        self.image.is_read_only()
    }

    /// This image, or a copy if its memory is borrowed or held by another image too.
    fn own(this: Bound<Self>) -> PyResult<Bound<Self>> {
        let (py, Self { image, .. }) = (this.py(), this.get());
        let is_borrowed = this.get().is_on_cpu() && image.storage::<HostMemory>().is_borrowed();
        match is_borrowed || image.has_other_holders() {
            true => Bound::new(py, this.get().cast(py, image.dtype.name())?),
            false => Ok(this),
        }
    }

    fn to_numpy<'py>(
        &self,
        py: Python<'py>,
        shape: Vec<usize>,
        share: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        match share {
            true if self.is_on_cpu() => host_array::share(py, &self.image, &shape),
            true => Err(ArgumentError::new_err(format!(
                "NumPy cannot share the memory of an array on {}; use pull() for a copy",
                self.device.selector()
            ))),
            false => host_array::share(
                py,
                &self.measure(py, |backend, image| backend.download(image))?,
                &shape,
            ),
        }
    }

    /// A copy on any device.
    fn copy_to(&self, py: Python, device: PyDevice) -> PyResult<Self> {
        if device == self.device {
            return self.cast(py, self.image.dtype.name());
        }
        let host = match self.is_on_cpu() {
            true => self.image.clone(),
            false => self.measure(py, |backend, image| backend.download(image))?,
        };
        match device.0.description.api {
            Api::Cpu => Ok(Self { device, image: host }),
            _ => Self::uploaded(py, device, &host),
        }
    }

    fn cast(&self, py: Python, dtype: &str) -> PyResult<Self> {
        self.derive(py, |backend, image| {
            Ok(convert::cast(backend, image, DType::from_name(dtype)?)?.no_larger_than(image))
        })
    }

    fn frame(&self, py: Python, index: usize, shape: Vec<usize>) -> PyResult<Self> {
        self.derive(py, |backend, image| {
            convert::frame(backend, image, index, Shape::from_lengths(&shape)?)
        })
    }

    fn set_frame(&self, py: Python, index: usize, frame: &Self) -> PyResult<()> {
        let frame = self.beside(frame)?;
        self.change(py, |backend, image| convert::set_frame(backend, image, index, frame))
    }

    /// Shares this image's memory, so at most one of the two may reach the user.
    fn viewed_as(&self, shape: Vec<usize>) -> PyResult<Self> {
        Ok(Self { device: self.device, image: self.image.viewed_as(Shape::from_lengths(&shape)?)? })
    }

    /// As `viewed_as`, with the bits of 32-bit pixels as another such type.
    pub fn bits_as(&self, dtype: &str) -> PyResult<Self> {
        let mut image = self.image.clone().with_extremes(None);
        image.dtype = DType::from_name(dtype)?;
        if (self.image.dtype.size(), image.dtype.size()) != (4, 4) {
            return Err(ArgumentError::new_err("only 32-bit pixels can be viewed as another type"));
        }
        Ok(Self { device: self.device, image })
    }

    fn extremes(&self, py: Python) -> PyResult<(f64, f64)> {
        self.measure(py, statistics::extremes).map(|Extremes { min, max }| (min, max))
    }

    /// Of an integer image: whether float32 holds all pixels, as none lies beyond ±2²⁴.
    fn is_small(&self, py: Python) -> PyResult<bool> {
        // On the CPU, a NumPy argument may change under its image, and a look costs no wait.
        match self.image.known_smallness().filter(|_| !self.is_on_cpu()) {
            Some(is_small) => Ok(is_small),
            None => {
                self.measure(py, is_small).inspect(|&is_small| self.image.note_smallness(is_small))
            }
        }
    }

    fn sum(&self, py: Python) -> PyResult<Py<PyAny>> {
        PySum(self.measure(py, statistics::sum)?).value(py)
    }
}
