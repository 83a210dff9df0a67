//! Whole jobs. `None` asks the caller to compose the job from the other functions.

#[pyo3::pymodule]
pub mod fused {
    use pyo3::prelude::*;

    use crate::dtype::DType;
    use crate::error::Result;
    use crate::image::Image;
    use crate::primitive::Backend;
    use crate::primitive::components::Connectivity;
    use crate::primitive::fused::{Crests, Equalising};
    use crate::primitive::morphology::Extreme;
    use crate::python::image::PyImage;

    /// Empty images are left to the composition.
    fn attempt<T: Send>(
        py: Python,
        image: &PyImage,
        job: impl FnOnce(&dyn Backend, &Image) -> Result<Option<T>> + Send,
    ) -> PyResult<Option<T>> {
        if image.image.shape.pixels() == 0 { Ok(None) } else { image.measure(py, job) }
    }

    #[pyfunction]
    fn first_extreme(py: Python, image: &PyImage, is_largest: bool) -> PyResult<Option<usize>> {
        let extreme = if is_largest { Extreme::Maximum } else { Extreme::Minimum };
        attempt(py, image, |backend, image| Ok(backend.first_extreme(image, extreme)))
    }

    #[pyfunction]
    fn sum_and_squares(py: Python, image: &PyImage) -> PyResult<Option<[i128; 2]>> {
        attempt(py, image, |backend, image| Ok(backend.sum_and_squares(image)))
    }

    #[pyfunction]
    fn bounding_box(py: Python, image: &PyImage) -> PyResult<Option<[usize; 6]>> {
        attempt(py, image, |backend, image| Ok(backend.bounding_box(image)))
    }

    #[pyfunction]
    fn pixel_at_rank(py: Python, image: &PyImage, rank: usize) -> PyResult<Option<f64>> {
        attempt(py, image, |backend, image| Ok(backend.pixel_at_rank(image, rank)))
    }

    #[pyfunction]
    fn fill_holes(
        py: Python,
        mask: &PyImage,
        axes: usize,
        dtype: &str,
    ) -> PyResult<Option<PyImage>> {
        let dtype = DType::from_name(dtype)?;
        let filled = attempt(py, mask, |backend, mask| backend.fill_holes(mask, axes, dtype))?;
        Ok(filled.map(|image| PyImage { device: mask.device, image }))
    }

    #[pyfunction]
    fn parts_that_reach(
        py: Python,
        codes: &PyImage,
        least: u8,
        diagonals: bool,
        dtype: &str,
    ) -> PyResult<Option<PyImage>> {
        let (connectivity, dtype) =
            (Connectivity::with_diagonals(diagonals), DType::from_name(dtype)?);
        let made = attempt(py, codes, |backend, codes| {
            backend.parts_that_reach(codes, least, connectivity, dtype)
        })?;
        Ok(made.map(|image| PyImage { device: codes.device, image }))
    }

    #[pyfunction]
    fn crests(
        py: Python,
        smooth: &PyImage,
        aspect: f32,
        low: f32,
        high: f32,
    ) -> PyResult<Option<PyImage>> {
        let settings = Crests { aspect, low, high };
        let made = attempt(py, smooth, |backend, smooth| backend.crests(smooth, settings))?;
        Ok(made.map(|image| PyImage { device: smooth.device, image }))
    }

    #[pyfunction]
    fn equalise(
        py: Python,
        image: &PyImage,
        tile_size: std::num::NonZero<usize>,
        limit: f32,
        low: f32,
        span: f32,
        dtype: &str,
    ) -> PyResult<Option<PyImage>> {
        let settings = Equalising { tile_size: tile_size.get(), limit, low, span };
        let dtype = DType::from_name(dtype)?;
        let made = attempt(py, image, |backend, image| backend.equalise(image, &settings, dtype))?;
        Ok(made.map(|made| PyImage { device: image.device, image: made }))
    }
}
