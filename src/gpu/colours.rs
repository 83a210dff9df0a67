//! Mixing colours.

use super::Gpu;
use super::runtime::{Argument, GROUP_SIZE};
use super::source::kernel_file;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::colours::{Colours, Mixing};

impl Colours for Gpu {
    fn mix_colours(&self, image: &Image, mixing: &Mixing, dtype: DType) -> Result<Image> {
        let ([frames, count, colours], rows) = (image.shape.lengths(), mixing.weights.len());
        let result = self.new_image(dtype, Shape { depth: frames, height: rows, width: count })?;
        let source = kernel_file!("exponentials.h", "colours.cl")
            .reading(image.dtype)
            .writing(DType::F32, dtype)
            .define("OF_DENSITIES", u8::from(mixing.densities.is_some()));
        let weights = self.table(&mixing.weights)?;
        let (scale, darkest) = mixing.densities.map_or((0.0, 0.0), |of| (of.scale, of.darkest));
        let arguments = [
            &[image.into(), (&result).into(), (&*weights).into()][..],
            &[frames, count].map(Argument::long),
            &[colours, rows].map(Argument::int),
            &[mixing.offset, scale, darkest].map(Argument::float),
        ];
        let groups = (frames * count).div_ceil(GROUP_SIZE);
        self.launch(&source, "mix_colours", groups, &arguments.concat())?;
        Ok(result)
    }
}
