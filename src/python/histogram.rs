//! Histograms, and what is chosen from them.

#[pyo3::pymodule]
pub mod histogram {
    use numpy::PyReadonlyArray1;
    use pyo3::prelude::*;

    use crate::algorithm::{statistics, threshold};
    use crate::dtype::DType;
    use crate::image::Extremes;
    use crate::primitive::otsu;
    use crate::python::call::ArgumentError;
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

    /// The values that bound it, and the number of outliers.
    #[pyfunction]
    fn crowded_bulk(
        counts: [u64; otsu::BINS],
        min: f64,
        max: f64,
        dtype: &str,
    ) -> PyResult<Option<(f64, f64, u64)>> {
        let bulk = otsu::crowded_bulk(&counts, Extremes { min, max }, DType::from_name(dtype)?);
        Ok(bulk.map(|bulk| (bulk.above, bulk.up_to, bulk.outliers)))
    }

    #[pyfunction]
    fn has_objects(
        counts: [u64; otsu::BINS],
        min: f64,
        max: f64,
        dtype: &str,
        outliers: u64,
    ) -> PyResult<bool> {
        Ok(otsu::has_objects(&counts, Extremes { min, max }, DType::from_name(dtype)?, outliers))
    }

    /// Of a histogram without empty bins: the last bin of each class but the last.
    #[pyfunction]
    fn best_classes(
        counts: PyReadonlyArray1<f64>,
        values: PyReadonlyArray1<f64>,
        classes: usize,
    ) -> PyResult<Vec<usize>> {
        let (counts, values) = (counts.as_array().to_vec(), values.as_array().to_vec());
        if counts.len() != values.len() || !(1..=counts.len()).contains(&classes) {
            return Err(ArgumentError::new_err("each class needs a bin, and each bin a value"));
        }
        Ok(threshold::best_classes(&counts, &values, classes))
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
