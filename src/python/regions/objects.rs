//! The objects of a label image. Tables cross as dicts of named columns, with a row for each object.

use bytemuck::Pod;
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::algorithm::regions::{
    Distances, Ends, Extents, Intensities, Measured, Objects, Overlap, Request,
};
use crate::cpu::memory::{collected, room_for};
use crate::primitive::components::Connectivity;
use crate::python::call::ArgumentError;
use crate::python::device::PyDevice;
use crate::python::image::PyImage;

pub type Table<'py> = PyResult<Bound<'py, PyDict>>;

pub fn rows<T: Element + Pod, const N: usize>(array: PyReadonlyArrayDyn<T>) -> Vec<[T; N]> {
    let array = array.as_array();
    let values = array.as_standard_layout();
    let rows = values.as_slice().expect("the layout is standard").as_chunks().0;
    let mut copy = room_for(rows.len());
    copy.extend_from_slice(rows);
    copy
}

pub fn column<T: Element>(py: Python<'_>, values: Vec<T>) -> Bound<'_, PyAny> {
    PyArray1::from_vec(py, values).into_any()
}

/// A column whose entries are arrays.
pub fn columns<T: Element, const N: usize>(
    py: Python<'_>,
    rows: Vec<[T; N]>,
) -> PyResult<Bound<'_, PyAny>> {
    let count = rows.len();
    let table: Bound<PyArray2<T>> =
        PyArray1::from_vec(py, rows.into_flattened()).reshape([count, N])?;
    Ok(table.into_any())
}

fn extents_table(py: Python<'_>, Extents { area, lowest, highest, sums }: Extents) -> Table<'_> {
    let (lowest, highest, sums) = (columns(py, lowest)?, columns(py, highest)?, columns(py, sums)?);
    [("area", column(py, area)), ("lowest", lowest), ("highest", highest), ("sums", sums)]
        .into_py_dict(py)
}

fn ends_table(py: Python<'_>, Ends { first, last }: Ends) -> Table<'_> {
    [("first", column(py, first)), ("last", column(py, last))].into_py_dict(py)
}

fn intensities_table(py: Python<'_>, found: Intensities) -> Table<'_> {
    let Intensities { min, max, sum, squared_deviations, moments } = found;
    let named =
        [("min", min), ("max", max), ("sum", sum), ("squared_deviations", squared_deviations)];
    let table = named.map(|(name, values)| (name, column(py, values))).into_py_dict(py)?;
    table.set_item("moments", moments.map(|moments| columns(py, moments)).transpose()?)?;
    Ok(table)
}

fn distances_table(py: Python<'_>, Distances { sum, largest }: Distances) -> Table<'_> {
    [("sum", column(py, sum)), ("largest", column(py, largest))].into_py_dict(py)
}

fn tables(py: Python<'_>, measured: Measured) -> Table<'_> {
    let all = PyDict::new(py);
    if let Some(extents) = measured.extents {
        all.set_item("extents", extents_table(py, extents)?)?;
    }
    if let Some(ends) = measured.ends {
        all.set_item("ends", ends_table(py, ends)?)?;
    }
    if let Some(moments) = measured.second_moments {
        let shape = [moments.len(), 3, 3];
        let entries = PyArray1::from_vec(py, moments.into_flattened().into_flattened());
        all.set_item("second_moments", entries.reshape(shape)?)?;
    }
    if let Some(perimeters) = measured.perimeters {
        all.set_item("perimeters", column(py, perimeters))?;
    }
    if let Some(counts) = measured.self_overlaps {
        all.set_item("self_overlaps", columns(py, counts)?)?;
    }
    let intensities = measured.intensities.into_iter().map(|found| intensities_table(py, found));
    all.set_item("intensities", intensities.collect::<PyResult<Vec<_>>>()?)?;
    let distances = measured.distances.into_iter().map(|found| distances_table(py, found));
    all.set_item("distances", distances.collect::<PyResult<Vec<_>>>()?)?;
    Ok(all)
}

#[pyclass(frozen, name = "Objects")]
pub struct PyObjects {
    objects: Objects,
    labels: Py<PyImage>,
}

impl PyObjects {
    fn device(&self) -> PyDevice {
        self.labels.get().device
    }
}

#[pymethods]
impl PyObjects {
    #[new]
    fn new(
        py: Python,
        labels: Py<PyImage>,
        with_background: bool,
        origin: [u32; 3],
    ) -> PyResult<Self> {
        let mut objects = labels
            .get()
            .measure(py, |backend, labels| Objects::find(backend, labels, with_background))?;
        objects.origin = origin;
        Ok(Self { objects, labels })
    }

    fn __len__(&self) -> usize {
        self.objects.count
    }

    fn ids<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let ids = self.labels.get().measure(py, |backend, _| self.objects.ids(backend))?;
        Ok(column(py, collected(ids.iter().map(|&id| i64::from(id)))))
    }

    /// The tables of shapes with these `names`, those of each image's intensities, and those of the
    /// distances from each list of centres.
    fn measure<'py>(
        &self,
        py: Python<'py>,
        names: Vec<String>,
        images: Vec<Bound<PyImage>>,
        moments: bool,
        centres: Vec<PyReadonlyArrayDyn<f32>>,
    ) -> Table<'py> {
        let labels = self.labels.get();
        let intensities =
            images.iter().map(|image| labels.beside(image.get())).collect::<PyResult<_>>()?;
        let distances = centres.into_iter().map(rows).collect();
        let mut request = Request { intensities, moments, distances, ..Request::default() };
        for name in names {
            *match name.as_str() {
                "extents" => &mut request.extents,
                "ends" => &mut request.ends,
                "second_moments" => &mut request.second_moments,
                "perimeters" => &mut request.perimeters,
                "self_overlaps" => &mut request.self_overlaps,
                _ => return Err(ArgumentError::new_err(format!("objects have no table {name:?}"))),
            } = true;
        }
        tables(py, labels.measure(py, |backend, _| self.objects.measure(backend, &request))?)
    }

    fn pixels_at_ranks<'py>(
        &self,
        py: Python<'py>,
        image: &PyImage,
        ranks: PyReadonlyArrayDyn<u32>,
    ) -> Table<'py> {
        let (labels, ranks) = (self.labels.get(), rows::<_, 1>(ranks).into_flattened());
        let image = labels.beside(image)?;
        let pairs = labels
            .measure(py, |backend, _| self.objects.pixels_at_ranks(backend, image, &ranks))?;
        let part = |index: usize| column(py, collected(pairs.iter().map(|pair| pair[index])));
        [("pixel", part(0)), ("next", part(1))].into_py_dict(py)
    }

    fn overlaps<'py>(
        &self,
        py: Python<'py>,
        other: &Self,
        offset: [i8; 3],
        image: Option<&PyImage>,
    ) -> Table<'py> {
        let (labels, offset) = (self.labels.get(), offset.map(isize::from));
        labels.beside(other.labels.get())?;
        let image = image.map(|image| labels.beside(image)).transpose()?;
        let pairs = labels.measure(py, |backend, _| {
            self.objects.overlaps(backend, &other.objects, offset, image)
        })?;
        let whole = |part: fn(&Overlap) -> i64| column(py, collected(pairs.iter().map(part)));
        [
            ("first", whole(|pair| pair.first.into())),
            ("second", whole(|pair| pair.second.into())),
            ("pixels", whole(|pair| pair.pixels as i64)),
            ("intensity", column(py, collected(pairs.iter().map(|pair| pair.intensity)))),
        ]
        .into_py_dict(py)
    }

    /// With the pixel's `sizes` along z, y and x, their diameters are measured too.
    fn hulls<'py>(&self, py: Python<'py>, is_stack: bool, sizes: Option<[f64; 3]>) -> Table<'py> {
        let labels = self.labels.get();
        let hulls =
            labels.measure(py, |backend, _| self.objects.hulls(backend, is_stack, sizes))?;
        [
            ("pixels", column(py, collected(hulls.iter().map(|hull| hull.pixels as f64)))),
            ("diameter", column(py, collected(hulls.iter().map(|hull| hull.diameter)))),
        ]
        .into_py_dict(py)
    }

    fn euler_numbers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let labels = self.labels.get();
        Ok(column(py, labels.measure(py, |backend, _| self.objects.euler_numbers(backend))?))
    }

    /// `values` are the bits of a 32-bit type.
    fn paint(&self, py: Python, values: PyReadonlyArrayDyn<u32>, dtype: &str) -> PyResult<PyImage> {
        let values = rows::<_, 1>(values).into_flattened();
        PyImage::produce(py, self.device(), |backend| self.objects.paint(backend, &values))?
            .bits_as(dtype)
    }

    fn islands(&self, py: Python, diagonals: bool) -> PyResult<PyImage> {
        PyImage::produce(py, self.device(), |backend| {
            self.objects.islands(backend, Connectivity::with_diagonals(diagonals))
        })
    }
}
