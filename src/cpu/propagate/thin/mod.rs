//! Thinning on a bitmap, near a recent change alone.

mod plane;
mod stack;

use crate::error::Result;
use crate::image::Image;

const EVEN_COLUMNS: u64 = 0x5555_5555_5555_5555;

pub fn thin(mask: &Image) -> Result<Image> {
    if mask.shape.depth == 1 { plane::thin(mask) } else { stack::thin(mask) }
}
