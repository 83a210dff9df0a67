//! Copies and indices: whatever a backend trusts is checked here.

use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::image::{Image, Shape};
use crate::primitive::Backend;
use crate::primitive::layout::{Axis, Walk};
use crate::primitive::map::MOST_AXES;

/// The first pixel, and a stride for each axis.
pub type Region = (usize, Vec<isize>);

/// A new image of a region's pixels.
pub fn read(
    backend: &dyn Backend,
    source: &Image,
    from: &Region,
    lengths: &[usize],
) -> Result<Image> {
    let target = backend.blank(source.dtype, Shape::from_lengths(lengths)?)?;
    let stride = |axis: usize| lengths[axis + 1..].iter().product::<usize>() as isize;
    let to = (0, (0..lengths.len()).map(stride).collect());
    copy(backend, (source, from), (&target, &to), lengths)?;
    Ok(target)
}

/// Overwrites a region, which must not hold any pixel twice.
pub fn write(
    backend: &dyn Backend,
    source: (&Image, &Region),
    target: (&Image, &Region),
    lengths: &[usize],
) -> Result<()> {
    check_writable(source.0, target.0)?;
    copy(backend, source, target, lengths)
}

fn copy(
    backend: &dyn Backend,
    (source, from): (&Image, &Region),
    (target, to): (&Image, &Region),
    lengths: &[usize],
) -> Result<()> {
    if lengths.contains(&0) {
        return Ok(());
    }
    let is_within = |image: &Image, (start, strides): &Region| {
        let spans =
            strides.iter().zip(lengths).map(|(&stride, &n)| stride as i128 * (n as i128 - 1));
        let (back, on) = spans.fold((0, 0), |(a, b), span| (a + span.min(0), b + span.max(0)));
        let pixels = 0..image.shape.pixels() as i128;
        strides.len() == lengths.len()
            && [back, on].iter().all(|end| pixels.contains(&(*start as i128 + end)))
    };
    if lengths.len() > MOST_AXES {
        return Err(Error::Argument(format!("an array has at most {MOST_AXES} axes")));
    }
    if !is_within(source, from) || !is_within(target, to) {
        return Err(Error::Argument("the region lies outside of its image".into()));
    }
    let axis = |n: usize| Axis { length: lengths[n], from: from.1[n], to: to.1[n] };
    backend.copy_strided(source, target, &Walk::new(from.0, to.0, (0..lengths.len()).map(axis)))
}

pub fn nonzero(backend: &dyn Backend, mask: &Image) -> Result<Image> {
    check_indices(mask, DType::Bool)?;
    match mask.shape.pixels() {
        0 => backend.zeros(DType::U32, Shape::line(0)),
        _ => backend.nonzero(mask),
    }
}

pub fn scatter(
    backend: &dyn Backend,
    values: &Image,
    indices: &Image,
    target: &Image,
) -> Result<()> {
    check_indices(indices, DType::U32)?;
    check_writable(values, target)?;
    if values.shape.pixels() != indices.shape.pixels() || indices.shares_memory(target) {
        return Err(Error::Argument("each index needs one value, and memory of its own".into()));
    }
    match values.shape.pixels().min(target.shape.pixels()) {
        0 => Ok(()),
        _ => backend.scatter(values, indices, target),
    }
}

fn check_indices(image: &Image, dtype: DType) -> Result<()> {
    match (image.dtype == dtype, u32::try_from(image.shape.pixels())) {
        (true, Ok(_)) => Ok(()),
        (false, _) => Err(Error::Argument(format!("these indices must be {}", dtype.name()))),
        _ => Err(Error::Argument("masks and index arrays must have under 2³² pixels".into())),
    }
}

fn check_writable(source: &Image, target: &Image) -> Result<()> {
    if source.dtype != target.dtype || source.shares_memory(target) {
        return Err(Error::Argument("a copy needs two separate images of one type".into()));
    }
    target.make_writable();
    Ok(())
}
