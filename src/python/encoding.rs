//! Tables and labels as the bytes of their files.

#[pyo3::pymodule]
pub mod encoding {
    use std::num::NonZero;

    use numpy::PyReadonlyArray1;
    use pyo3::prelude::*;
    use pyo3::types::PyBytes;

    use crate::encoding::{csv, labels};
    use crate::python::call::work;

    #[derive(FromPyObject)]
    enum Column<'py> {
        Floats(PyReadonlyArray1<'py, f64>),
        Integers(PyReadonlyArray1<'py, i64>),
        Texts(PyReadonlyArray1<'py, i64>, Vec<Vec<u8>>),
    }

    impl Column<'_> {
        fn borrowed(&self) -> PyResult<csv::Column<'_>> {
            Ok(match self {
                Self::Floats(cells) => csv::Column::Floats(cells.as_slice()?),
                Self::Integers(cells) => csv::Column::Integers(cells.as_slice()?),
                Self::Texts(cells, texts) => csv::Column::Texts(cells.as_slice()?, texts),
            })
        }
    }

    #[pyfunction]
    fn csv_rows<'py>(
        py: Python<'py>,
        columns: Vec<Column<'py>>,
        count: usize,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let columns = columns.iter().map(Column::borrowed).collect::<PyResult<Vec<_>>>()?;
        Ok(PyBytes::new(py, &work(py, || Ok(csv::rows(&columns, count)))?))
    }

    #[pyfunction]
    fn deflated_labels(
        py: Python,
        ids: PyReadonlyArray1<u32>,
        plane: NonZero<usize>,
        strip: NonZero<usize>,
    ) -> PyResult<Vec<Vec<u8>>> {
        let ids = ids.as_slice()?;
        work(py, || Ok(labels::deflated_strips(ids, plane.get(), strip.get())))
    }
}
