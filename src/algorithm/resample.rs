//! Resampling: its limits, and empty images.

use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::image::Image;
use crate::primitive::Backend;
use crate::primitive::resample::{LONGEST_AXIS, Sampling};

pub fn resample(
    backend: &dyn Backend,
    image: &Image,
    sampling: &Sampling,
    dtype: DType,
) -> Result<Image> {
    let lengths = [image.shape.lengths(), sampling.shape.lengths()];
    let crops = sampling.crops.iter().flatten().zip(sampling.shape.lengths().into_iter().rev());
    let larger =
        crops.flat_map(|(crop, own)| [crop.length as usize, crop.result_start as usize + own]);
    if let Some(length) =
        lengths.into_iter().flatten().chain(larger).find(|&length| length > LONGEST_AXIS)
    {
        return Err(Error::Argument(format!(
            "an axis of {length} pixels is too long for a transform; the limit is {LONGEST_AXIS}"
        )));
    }
    let mut shifts = sampling.shifts.iter().flatten();
    if shifts.any(|shifts| (shifts.dtype, shifts.shape) != (DType::F32, sampling.shape)) {
        return Err(Error::Argument("shifts must be float32, and have the result's shape".into()));
    }
    match image.shape.pixels().min(sampling.shape.pixels()) {
        0 => backend.zeros(dtype, sampling.shape),
        _ => backend.resample(image, sampling, dtype),
    }
}
