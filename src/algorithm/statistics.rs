//! Statistics of a whole image.

use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::image::{Extremes, Image, Shape};
use crate::primitive::Backend;
use crate::primitive::histogram::MOST_BINS;
use crate::primitive::map::Program;
use crate::primitive::reduce::Sum;

pub fn extremes(backend: &dyn Backend, image: &Image) -> Result<Extremes> {
    if image.shape.pixels() == 0 {
        return Err(Error::Argument("an empty image has no minimum or maximum".into()));
    }
    image.known_extremes().map_or_else(|| backend.extremes(image), Ok)
}

pub fn sum(backend: &dyn Backend, image: &Image) -> Result<Sum> {
    if image.shape.pixels() == 0 { Ok(zero(image.dtype)) } else { backend.sum(image) }
}

pub fn sum_of(backend: &dyn Backend, program: &Program) -> Result<Sum> {
    if program.shape.pixels() == 0 { Ok(zero(program.dtype)) } else { backend.sum_of(program) }
}

fn zero(dtype: DType) -> Sum {
    if dtype == DType::F32 { Sum::Float(Box::default()) } else { Sum::Integer(0) }
}

pub fn histogram(
    backend: &dyn Backend,
    image: &Image,
    bins: i64,
    limits: Option<Extremes>,
) -> Result<Vec<u64>> {
    let Some(bins) = usize::try_from(bins).ok().filter(|bins| (1..=MOST_BINS).contains(bins))
    else {
        let cause = format!("num_bins must be between 1 and {MOST_BINS}, not {bins}");
        return Err(Error::Argument(cause));
    };
    if let Some(Extremes { min, max }) = limits
        && !(min < max && (min as f32).is_finite() && (max as f32).is_finite())
    {
        return Err(Error::Argument(format!(
            "minimum_intensity ({min:?}) must be below maximum_intensity ({max:?}), and both finite"
        )));
    }
    if image.shape.pixels() == 0 {
        return Ok(vec![0; bins]);
    }
    backend.histogram(image, bins, limits)
}

pub fn tally(backend: &dyn Backend, indices: &Image, length: usize) -> Result<Image> {
    if indices.dtype != DType::U32 || u32::try_from(indices.shape.pixels()).is_err() {
        return Err(Error::Argument("indices must be uint32, and under 2³² in number".into()));
    }
    match indices.shape.pixels().min(Shape::from_lengths(&[length])?.pixels()) {
        0 => backend.zeros(DType::U32, Shape::line(length)),
        _ => backend.tally(indices, length),
    }
}
