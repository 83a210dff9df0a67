//! Connected components.

use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, LARGEST_SMALL_INTEGER};
use crate::primitive::Backend;
use crate::primitive::components::Connectivity;

pub fn components(
    backend: &dyn Backend,
    image: &Image,
    connectivity: Connectivity,
) -> Result<Image> {
    if image.shape.pixels() == 0 {
        return backend.zeros(DType::U32, image.shape);
    }
    image.shape.check_coordinates()?;
    // Backends work on the bits of whole rows, so long rows suit them best.
    let mut squeezed = image.clone();
    squeezed.shape = image.shape.squeezed();
    let mut labels = backend.components(&squeezed, connectivity)?;
    labels.shape = image.shape;
    // Objects are numbered from 1, and each has a pixel.
    if image.shape.pixels() <= LARGEST_SMALL_INTEGER {
        labels.note_smallness(true);
    }
    Ok(labels)
}
