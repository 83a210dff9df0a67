//! Histograms, and what is chosen from them.

#[pyo3::pymodule]
pub mod histogram {
    use pyo3::prelude::*;

    use crate::algorithm::{statistics, threshold};
    use crate::dtype::DType;
    use crate::image::Extremes;
    use crate::primitive::otsu;
    use crate::python::image::PyImage;

    #[pyfunction]
    fn threshold_otsu(py: Python, image: &PyImage, dtype: &str) -> PyResult<PyImage> {
        image.derive(py, |backend, image| threshold::otsu(backend, image, DType::from_name(dtype)?))
    }

    /// From the counts of 256 bins over the finite pixels' range.
    #[pyfunction]
    fn otsu_level(counts: Vec<u64>, min: f64, max: f64, dtype: &str) -> PyResult<f64> {
        Ok(otsu::level(&counts, Extremes { min, max }, DType::from_name(dtype)?))
    }

    #[pyfunction]
    fn count<'py>(
        py: Python<'py>,
        image: &PyImage,
        bins: i64,
        limits: Option<(f64, f64)>,
    ) -> PyResult<Bound<'py, numpy::PyArray1<u64>>> {
        let limits = limits.map(|(min, max)| Extremes { min, max });
        let counts = image
            .measure(py, |backend, image| statistics::histogram(backend, image, bins, limits))?;
        Ok(numpy::PyArray1::from_vec(py, counts))
    }

    #[pyfunction]
    fn tally(py: Python, indices: &PyImage, length: usize) -> PyResult<PyImage> {
        indices.derive(py, |backend, indices| statistics::tally(backend, indices, length))
    }
}
