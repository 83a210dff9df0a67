//! Pointwise expressions, built once for each formula.

#[pyo3::pymodule]
pub mod map {
    use pyo3::IntoPyObjectExt;
    use pyo3::prelude::*;

    use crate::algorithm::statistics;
    use crate::dtype::DType;
    use crate::error::Result;
    use crate::primitive::map::Operand;
    use crate::primitive::map::expression::{Expression, Node};
    use crate::primitive::map::operator::Operator;
    use crate::primitive::reduce::{LOWEST_EXPONENT, Sum};
    use crate::python::image::PyImage;

    #[pyclass(frozen, name = "Expression")]
    struct PyExpression(Expression);

    #[pymethods]
    impl PyExpression {
        /// Each node is a name, its integers (mostly earlier nodes), and the value of a constant.
        #[new]
        fn new(nodes: Vec<(String, Vec<i32>, f64)>) -> PyResult<Self> {
            Ok(Self(Expression::new(nodes.into_iter().map(node).collect::<Result<_>>()?)?))
        }

        /// `beside` gives the device. With `shapes`, one for each operand, images are broadcast.
        fn evaluate(
            &self,
            py: Python,
            beside: &PyImage,
            operands: Vec<Bound<PyAny>>,
            shape: Vec<usize>,
            dtype: Option<&str>,
            shapes: Option<Vec<Vec<usize>>>,
        ) -> PyResult<PyImage> {
            let operands = bound_operands(beside, &operands, shapes.as_deref())?;
            PyImage::produce(py, beside.device, |backend| {
                let dtype = dtype.map(DType::from_name).transpose()?;
                backend.map(&self.0.bind(&operands, &shape, dtype)?)
            })
        }

        /// The sum of what `evaluate` would give, without an image of it on the CPU.
        fn add_up(
            &self,
            py: Python,
            beside: &PyImage,
            operands: Vec<Bound<PyAny>>,
            shape: Vec<usize>,
            dtype: Option<&str>,
            shapes: Option<Vec<Vec<usize>>>,
        ) -> PyResult<PySum> {
            let operands = bound_operands(beside, &operands, shapes.as_deref())?;
            let sum = beside.measure(py, |backend, _| {
                let dtype = dtype.map(DType::from_name).transpose()?;
                statistics::sum_of(backend, &self.0.bind(&operands, &shape, dtype)?)
            });
            sum.map(PySum)
        }
    }

    /// The exact sum of some pixels.
    #[pyclass(frozen, name = "Sum")]
    pub struct PySum(pub Sum);

    #[pymethods]
    impl PySum {
        /// An integer, or a float that was rounded once.
        #[getter]
        pub fn value(&self, py: Python) -> PyResult<Py<PyAny>> {
            match &self.0 {
                Sum::Integer(sum) => sum.into_py_any(py),
                Sum::Float(sum) => sum.rounded().into_py_any(py),
            }
        }

        /// Digits of 32 bits with their carries, the exponent of the first, and the sum of the
        /// pixels that are not finite.
        #[getter]
        fn parts(&self) -> (Vec<i128>, i32, f64) {
            match &self.0 {
                Sum::Integer(sum) => (vec![*sum], 0, 0.0),
                Sum::Float(sum) => (sum.digits.to_vec(), LOWEST_EXPONENT, sum.non_finite),
            }
        }
    }

    fn bound_operands<'a>(
        beside: &PyImage,
        operands: &'a [Bound<PyAny>],
        shapes: Option<&'a [Vec<usize>]>,
    ) -> PyResult<Vec<Operand<'a>>> {
        let bound = operands.iter().enumerate().map(|(index, operand)| {
            let Ok(image) = operand.cast::<PyImage>() else {
                return Ok(Operand::Scalar(operand.extract()?));
            };
            let image = beside.beside(image.get())?;
            Ok(match shapes.and_then(|shapes| shapes.get(index)) {
                Some(lengths) => Operand::Broadcast(image, lengths),
                None => Operand::Image(image),
            })
        });
        bound.collect()
    }

    fn node((name, integers, constant): (String, Vec<i32>, f64)) -> Result<Node> {
        if let ("neighbour", &[operand, dx, dy, dz]) = (&name[..], &integers[..]) {
            return Ok(Node::Neighbour { operand: operand as usize, offset: [dz, dy, dx] });
        }
        let integers: Vec<_> = integers.into_iter().map(|integer| integer as usize).collect();
        Ok(match (&name[..], &integers[..], DType::from_name(&name)) {
            ("operand", &[index], _) => Node::Operand(index),
            ("constant", [], _) => Node::Constant(constant),
            ("coordinate", &[axis], _) => Node::Coordinate(axis),
            ("pixel_index", [], _) => Node::PixelIndex,
            ("lookup", &[operand, index], _) => Node::Lookup { operand, index },
            (_, &[child], Ok(dtype)) => Node::Cast(dtype, child),
            _ => Node::Apply(Operator::from_name(&name)?, integers),
        })
    }

    /// The name of each operator, and how many operands it takes.
    #[pyfunction]
    fn operators() -> Vec<(&'static str, usize)> {
        Operator::ALL.iter().map(|operator| (operator.facts().0, operator.facts().1)).collect()
    }
}
