//! Distances and what spreads from seeds: their types, limits and empty images.

use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::image::Image;
use crate::primitive::Backend;
use crate::primitive::components::Connectivity;

/// Float32 counts the steps along an axis exactly up to here.
const LONGEST_AXIS: usize = 1 << 24;

/// Whether there is any pixel, after checking that the images have these types and one shape.
fn has_pixels(images: &[(&Image, DType)]) -> Result<bool> {
    let shape = images[0].0.shape;
    if images.iter().any(|&(image, dtype)| (image.dtype, image.shape) != (dtype, shape)) {
        return Err(Error::Argument("the images differ in shape, or have the wrong types".into()));
    }
    shape.check_coordinates()?;
    Ok(shape.pixels() > 0)
}

/// Without a limit, the distances in a mask. With one, the ids within that squared distance.
pub fn nearest(
    backend: &dyn Backend,
    image: &Image,
    sizes: [f32; 3],
    limit: Option<f32>,
) -> Result<Image> {
    let (from, to) =
        if limit.is_some() { (DType::U32, DType::U32) } else { (DType::Bool, DType::F32) };
    if !has_pixels(&[(image, from)])? {
        return backend.zeros(to, image.shape);
    }
    if image.shape.lengths().iter().any(|&length| length > LONGEST_AXIS) {
        return Err(Error::Argument(format!(
            "distances need axes of at most {LONGEST_AXIS} pixels"
        )));
    }
    match limit {
        Some(limit) => backend.nearest_labels(image, sizes, limit),
        None => backend.distances(image, sizes),
    }
}

/// As [`has_pixels`], for uint32 images and a mask if there is one.
fn has_pixels_with(images: &[&Image], mask: Option<&Image>) -> Result<bool> {
    let images = images.iter().map(|&image| (image, DType::U32));
    has_pixels(&images.chain(mask.map(|mask| (mask, DType::Bool))).collect::<Vec<_>>())
}

pub fn grow(
    backend: &dyn Backend,
    labels: &Image,
    mask: Option<&Image>,
    most_steps: u32,
) -> Result<Image> {
    match has_pixels_with(&[labels], mask)? {
        true => backend.grow(labels, mask, most_steps),
        false => Ok(labels.clone()),
    }
}

pub fn thin(backend: &dyn Backend, mask: &Image) -> Result<Image> {
    match has_pixels(&[(mask, DType::Bool)])? {
        true => backend.thin(mask),
        false => backend.zeros(DType::U8, mask.shape),
    }
}

pub fn reconstruct(
    backend: &dyn Backend,
    start: &Image,
    ceiling: &Image,
    connectivity: Connectivity,
) -> Result<Image> {
    match has_pixels_with(&[start, ceiling], None)? {
        true => backend.reconstruct(start, ceiling, connectivity),
        false => Ok(start.clone()),
    }
}

pub fn watershed(
    backend: &dyn Backend,
    heights: &Image,
    seeds: &Image,
    mask: Option<&Image>,
    connectivity: Connectivity,
) -> Result<Image> {
    if !has_pixels_with(&[heights, seeds], mask)? {
        return Ok(seeds.clone());
    }
    if seeds.shape.pixels() >= u32::MAX as usize {
        return Err(Error::Argument("a watershed needs an image of under 2³² pixels".into()));
    }
    backend.watershed(heights, seeds, mask, connectivity)
}
