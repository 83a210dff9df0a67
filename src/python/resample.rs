//! Sampling an image at other positions.

#[pyo3::pymodule]
pub mod resample {
    use std::array::from_fn;
    use std::num::NonZero;

    use pyo3::prelude::*;

    use crate::algorithm::resample;
    use crate::dtype::DType;
    use crate::image::Shape;
    use crate::primitive::resample::{Crop, Sampling};
    use crate::python::image::PyImage;

    #[pyfunction]
    fn sample(
        image: &Bound<PyImage>,
        shape: Vec<usize>,
        matrix: [[f32; 4]; 3],
        shifts: Vec<Bound<PyImage>>,
        is_linear: bool,
        dtype: &str,
    ) -> PyResult<PyImage> {
        let (py, image) = (image.py(), image.get());
        let shifts =
            shifts.iter().map(|shifts| image.beside(shifts.get())).collect::<PyResult<Vec<_>>>()?;
        let shifts = from_fn(|axis| shifts.get(axis).copied());
        let sampling = Sampling {
            shape: Shape::from_lengths(&shape)?,
            matrix,
            shifts,
            is_linear,
            crops: None,
        };
        image.derive(py, |backend, image| {
            resample::resample(backend, image, &sampling, DType::from_name(dtype)?)
        })
    }

    /// Along x, y and z: the source's pixels for each of the result, and the fields of a [`Crop`].
    #[pyfunction]
    fn stretch(
        image: &Bound<PyImage>,
        shape: Vec<usize>,
        steps: [f32; 3],
        crops: [(u32, u32, NonZero<u32>); 3],
        is_linear: bool,
        dtype: &str,
    ) -> PyResult<PyImage> {
        let sampling = Sampling {
            shape: Shape::from_lengths(&shape)?,
            matrix: from_fn(|axis| from_fn(|other| if other == axis { steps[axis] } else { 0.0 })),
            shifts: [None; 3],
            is_linear,
            crops: Some(crops.map(|(result_start, source_start, length)| Crop {
                result_start,
                source_start,
                length: length.get(),
            })),
        };
        image.get().derive(image.py(), |backend, image| {
            resample::resample(backend, image, &sampling, DType::from_name(dtype)?)
        })
    }
}
