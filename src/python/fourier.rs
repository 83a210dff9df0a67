//! Fourier transforms. A spectrum is a pair of images, in the layout that `spectrum_shape` gives.

#[pyo3::pymodule]
pub mod fourier {
    use numpy::PyArray1;
    use pyo3::prelude::*;

    use crate::algorithm::fourier::{self, Axes};
    use crate::image::Image;
    use crate::primitive::fourier::{self as primitive, Edge, Ending};
    use crate::python::call::work;
    use crate::python::image::PyImage;

    #[pyclass(frozen, module = "gpuimg._core.fourier")]
    struct Plan(primitive::Plan);

    #[pymethods]
    impl Plan {
        #[new]
        fn new(py: Python, length: usize) -> PyResult<Self> {
            work(py, || primitive::Plan::new(length).map(Self))
        }

        #[getter]
        fn length(&self) -> usize {
            self.0.length
        }

        /// At each place along y or z of a spectrum.
        fn frequencies<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u32>> {
            PyArray1::from_slice(py, &self.0.frequencies)
        }
    }

    /// From any object with these attributes.
    #[derive(FromPyObject)]
    struct Axis {
        plan: Py<Plan>,
        edge: String,
        first: usize,
        after: usize,
        kept: usize,
    }

    fn borrowed(axes: &[Axis; 3]) -> Axes<'_> {
        axes.each_ref().map(|axis| {
            let edge = match axis.edge.as_str() {
                "nearest" => Edge::Nearest,
                "mirror" => Edge::Mirror,
                _ => Edge::Zero,
            };
            let Axis { first, after, kept, .. } = *axis;
            primitive::Axis { plan: &axis.plan.get().0, edge, first, after, kept }
        })
    }

    type Pair<'py> = (Bound<'py, PyImage>, Bound<'py, PyImage>);

    fn beside<'a>(image: &PyImage, (re, im): &'a Pair) -> PyResult<[&'a Image; 2]> {
        Ok([image.beside(re.get())?, image.beside(im.get())?])
    }

    fn pair_like(image: &PyImage, parts: [Image; 2]) -> (PyImage, PyImage) {
        parts.map(|part| PyImage { device: image.device, image: part }).into()
    }

    #[pyfunction]
    fn fast_length(least: usize) -> PyResult<usize> {
        Ok(primitive::fast_length(least)?)
    }

    /// On this image's device: along z, the blocks, y, and x within a block.
    #[pyfunction]
    fn spectrum_shape(py: Python, image: &PyImage, axes: [Axis; 3]) -> PyResult<[usize; 4]> {
        let layout =
            image.measure(py, |backend, _| Ok(fourier::layout(backend, &borrowed(&axes))))?;
        Ok([layout.depth, layout.blocks, layout.height, layout.block])
    }

    #[pyfunction]
    fn forward(py: Python, image: &PyImage, axes: [Axis; 3]) -> PyResult<(PyImage, PyImage)> {
        let made = image
            .measure(py, |backend, image| fourier::forward(backend, image, &borrowed(&axes)))?;
        Ok(pair_like(image, made.parts))
    }

    #[pyfunction]
    fn backward(py: Python, spectrum: Pair, axes: [Axis; 3], scale: f32) -> PyResult<PyImage> {
        let (first, axes) = (spectrum.0.get(), borrowed(&axes));
        let parts = beside(first, &spectrum)?;
        first.derive(py, |backend, _| {
            let spectrum = fourier::spectrum_of(backend, parts, &axes)?;
            fourier::backward(backend, spectrum, &axes, &Ending::Scaled(scale))
        })
    }

    /// The result divides `dividend`, which comes with a floor and a background, or multiplies
    /// `multiplicand`.
    #[pyfunction]
    #[pyo3(signature = (image, axes, factor, conjugate, dividend=None, multiplicand=None))]
    fn filtered(
        image: &Bound<PyImage>,
        axes: [Axis; 3],
        factor: Pair,
        conjugate: bool,
        dividend: Option<(Bound<PyImage>, f32, f32)>,
        multiplicand: Option<&PyImage>,
    ) -> PyResult<PyImage> {
        let (py, image, axes) = (image.py(), image.get(), borrowed(&axes));
        let ending = match (&dividend, multiplicand) {
            (&Some((ref other, floor, background)), _) => {
                Ending::Quotient { other: image.beside(other.get())?, floor, background }
            }
            (None, Some(other)) => Ending::Product { other: image.beside(other)? },
            (None, None) => Ending::Scaled(1.0),
        };
        let parts = beside(image, &factor)?;
        image.derive(py, |backend, image| {
            let factor = fourier::spectrum_of(backend, parts, &axes)?;
            fourier::filter(backend, image, &axes, (&factor, conjugate), &ending)
        })
    }

    #[pyfunction]
    fn forward_in_full(
        py: Python,
        image: &PyImage,
        axes: [Axis; 3],
    ) -> PyResult<(PyImage, PyImage)> {
        let axes = borrowed(&axes);
        let made =
            image.measure(py, |backend, image| fourier::forward_in_full(backend, image, &axes))?;
        Ok(pair_like(image, made))
    }

    #[pyfunction]
    fn backward_from_full(
        py: Python,
        full: Pair,
        axes: [Axis; 3],
        scale: f32,
    ) -> PyResult<PyImage> {
        let (first, axes) = (full.0.get(), borrowed(&axes));
        let parts = beside(first, &full)?;
        first.derive(py, |backend, _| {
            fourier::backward_from_full(backend, parts, &axes, &Ending::Scaled(scale))
        })
    }
}
