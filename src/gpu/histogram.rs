//! Histograms, and Otsu's level without a wait for the device.

use super::buffer::Buffer;
use super::runtime::{Argument, GROUP_SIZE};
use super::source::{Source, groups_for_reading, kernel_file};
use super::{Gpu, reduce};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Extremes, Image, Shape};
use crate::primitive::histogram::Binning;
use crate::primitive::histogram::Histogram;
use crate::primitive::otsu;

const _: () = assert!(otsu::BINS == GROUP_SIZE, "the level is chosen with a thread per bin");

fn source(image: &Image) -> Source {
    kernel_file!("histogram.cl").reading(image.dtype)
}

impl Histogram for Gpu {
    fn histogram(&self, image: &Image, bins: usize, limits: Option<Extremes>) -> Result<Vec<u64>> {
        let mut counts = vec![0; bins];
        count_on_device(self, image, bins, limits)?.counts.read(&mut counts)?;
        Ok(counts)
    }

    fn otsu_level(&self, image: &Image) -> Result<Image> {
        let Counts { counts, range } = count_on_device(self, image, otsu::BINS, None)?;
        let level = self.new_image(image.dtype, Shape::line(1))?;
        let arguments = [(&counts).into(), (&range).into(), (&level).into()];
        self.launch(&source(image), "choose_otsu_level", 1, &arguments)?;
        Ok(level)
    }

    fn tally(&self, indices: &Image, length: usize) -> Result<Image> {
        let (counts, pixels) = (self.memory.zeroed(4 * length)?, indices.shape.pixels());
        let arguments =
            [indices.into(), Argument::long(pixels), (&counts).into(), Argument::long(length)];
        self.launch(&kernel_file!("tally.cl"), "tally", pixels.div_ceil(GROUP_SIZE), &arguments)?;
        Ok(Image::new(DType::U32, Shape::line(length), counts))
    }
}

struct Counts {
    counts: Buffer,
    range: Buffer,
}

fn count_on_device(
    gpu: &Gpu,
    image: &Image,
    bins: usize,
    limits: Option<Extremes>,
) -> Result<Counts> {
    let counts = gpu.memory.zeroed(8 * bins)?;
    // The kernel takes both a range on the device and a binning, and is told which one to use.
    let (range, given) = match limits {
        Some(limits) => (gpu.memory.zeroed(8)?, limits),
        None => (reduce::range(gpu, image, true)?, Extremes { min: 0.0, max: 0.0 }),
    };
    let Binning { origin, scale, offset, span, .. } = Binning::new(image.dtype, given, bins);
    let arguments = [
        image.into(),
        Argument::long(image.shape.pixels()),
        (&counts).into(),
        Argument::int(bins),
        (&range).into(),
        Argument::flag(limits.is_none()),
        Argument::Bits64(origin as u64),
        Argument::float(scale),
        Argument::float(offset),
        Argument::float(span),
    ];
    gpu.launch(&source(image), "count_bins", groups_for_reading(image.byte_count()), &arguments)?;
    Ok(Counts { counts, range })
}
