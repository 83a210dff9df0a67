//! Sampling an image at other positions.

use super::Gpu;
use super::runs::{RunKernel, shape_arguments};
use super::runtime::Argument;
use super::source::kernel_file;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::resample::{Crop, Resample, Sampling};

impl Resample for Gpu {
    fn resample(&self, image: &Image, sampling: &Sampling, dtype: DType) -> Result<Image> {
        let result = self.new_image(dtype, sampling.shape)?;
        let source = kernel_file!("resample.cl")
            .reading(image.dtype)
            .in_runs(8)
            .writing(if sampling.is_linear { DType::F32 } else { image.dtype }, dtype)
            .define("IS_LINEAR", u8::from(sampling.is_linear))
            .define("IS_CROP", u8::from(sampling.crops.is_some()));
        let mut further = shape_arguments(image.shape).to_vec();
        for (row, shifts) in sampling.matrix.iter().zip(sampling.shifts) {
            further.extend(row.map(Argument::float));
            further.extend([shifts.unwrap_or(image).into(), Argument::flag(shifts.is_some())]);
        }
        for Crop { result_start, source_start, length } in sampling.crops.into_iter().flatten() {
            further.extend(
                [result_start, source_start, length - 1].map(|at| Argument::float(at as f32)),
            );
        }
        let ends = [image.into(), (&result).into()];
        let kernel = RunKernel { source, name: "resample", reads: 8 };
        self.launch_runs(&kernel, ends, sampling.shape, &further)?;
        Ok(result)
    }
}
