//! Distances, and what spreads from seeds.

#[pyo3::pymodule]
pub mod segment {
    use pyo3::prelude::*;

    use crate::algorithm::segment;
    use crate::primitive::components::Connectivity;
    use crate::python::image::PyImage;

    #[pyfunction]
    fn nearest(
        py: Python,
        image: &PyImage,
        sizes: [f32; 3],
        limit: Option<f32>,
    ) -> PyResult<PyImage> {
        image.derive(py, |backend, image| {
            Ok(segment::nearest(backend, image, sizes, limit)?.no_larger_than(image))
        })
    }

    #[pyfunction]
    fn grow(py: Python, labels: &PyImage, mask: Option<&PyImage>, steps: u32) -> PyResult<PyImage> {
        let mask = mask.map(|mask| labels.beside(mask)).transpose()?;
        labels.derive(py, |backend, labels| {
            Ok(segment::grow(backend, labels, mask, steps)?.no_larger_than(labels))
        })
    }

    #[pyfunction]
    fn reconstruct(
        py: Python,
        start: &PyImage,
        ceiling: &PyImage,
        diagonals: bool,
    ) -> PyResult<PyImage> {
        let (ceiling, connectivity) =
            (start.beside(ceiling)?, Connectivity::with_diagonals(diagonals));
        start.derive(py, |backend, start| {
            segment::reconstruct(backend, start, ceiling, connectivity)
        })
    }

    #[pyfunction]
    fn thin(py: Python, mask: &PyImage) -> PyResult<PyImage> {
        mask.derive(py, segment::thin)
    }

    #[pyfunction]
    fn watershed(
        py: Python,
        heights: &PyImage,
        seeds: &PyImage,
        mask: Option<&PyImage>,
        diagonals: bool,
    ) -> PyResult<PyImage> {
        let heights = seeds.beside(heights)?;
        let mask = mask.map(|mask| seeds.beside(mask)).transpose()?;
        let connectivity = Connectivity::with_diagonals(diagonals);
        seeds.derive(py, |backend, seeds| {
            Ok(segment::watershed(backend, heights, seeds, mask, connectivity)?
                .no_larger_than(seeds))
        })
    }
}
