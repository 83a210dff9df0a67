//! Slices, transposes, and finding or writing pixels by index.

#[pyo3::pymodule]
pub mod layout {
    use pyo3::prelude::*;

    use crate::algorithm::layout::{self, Region};
    use crate::dtype::DType;
    use crate::image::Shape;
    use crate::python::image::PyImage;

    #[pyfunction]
    fn read(py: Python, image: &PyImage, region: Region, shape: Vec<usize>) -> PyResult<PyImage> {
        image.derive(py, |backend, image| {
            Ok(layout::read(backend, image, &region, &shape)?.no_larger_than(image))
        })
    }

    /// The caller must write every pixel.
    #[pyfunction]
    fn blank(py: Python, beside: &PyImage, shape: Vec<usize>, dtype: &str) -> PyResult<PyImage> {
        PyImage::produce(py, beside.device, |backend| {
            backend.blank(DType::from_name(dtype)?, Shape::from_lengths(&shape)?)
        })
    }

    #[pyfunction]
    fn write(
        py: Python,
        source: &PyImage,
        part: Region,
        target: &PyImage,
        region: Region,
        shape: Vec<usize>,
    ) -> PyResult<()> {
        let source = target.beside(source)?;
        target.change(py, |backend, target| {
            layout::write(backend, (source, &part), (target, &region), &shape)
        })
    }

    /// The indices, and how many there are.
    #[pyfunction]
    fn nonzero(py: Python, mask: &PyImage) -> PyResult<(PyImage, usize)> {
        let indices = mask.derive(py, layout::nonzero)?;
        let count = indices.image.shape.pixels();
        Ok((indices, count))
    }

    #[pyfunction]
    fn scatter(py: Python, values: &PyImage, indices: &PyImage, target: &PyImage) -> PyResult<()> {
        let (values, indices) = (target.beside(values)?, target.beside(indices)?);
        target.change(py, |backend, target| layout::scatter(backend, values, indices, target))
    }
}
