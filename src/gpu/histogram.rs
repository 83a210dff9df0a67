//! Histograms, and Otsu's level without a wait for the device.

use super::buffer::Buffer;
use super::runtime::{Argument, GROUP_SIZE};
use super::source::{Source, groups_for_reading};
use super::{Gpu, reduce};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Extremes, Image, Shape};
use crate::primitive::histogram::Binning;
use crate::primitive::histogram::Histogram;
use crate::primitive::otsu;

const _: () = assert!(otsu::BINS == GROUP_SIZE, "the level is chosen with a thread per bin");

/// Up to this many bins, a group has a counter for each in local memory.
const LOCAL_COUNTERS: usize = 4096;
/// Beyond that, a group takes its pixels in rounds, with a few for each thread.
const ROUNDS: usize = 16;
const PIXELS_PER_ROUND: usize = 4;

/// A kernel file that follows `counters.h`.
macro_rules! counting_source {
    ($name:literal, $dtype:expr, $count:ty) => {{
        let text = concat!(
            include_str!("../../kernels/counters.h"),
            include_str!(concat!("../../kernels/", $name))
        );
        let source = Source::new($name, text).reading($dtype);
        let source = source.define("COUNT_WORDS", size_of::<$count>() / size_of::<u32>());
        source.define("ROUNDS", ROUNDS).define("PIXELS_PER_ROUND", PIXELS_PER_ROUND)
    }};
}

fn source(image: &Image, bins: usize) -> Source {
    let source = counting_source!("histogram.cl", image.dtype, u64);
    let source = source.define("LOCAL_COUNTERS", LOCAL_COUNTERS);
    source
        .define("HAS_MANY_BINS", u8::from(bins > LOCAL_COUNTERS))
        .define("PIXELS_PER_OUTLIER", otsu::PIXELS_PER_OUTLIER)
        .define("FEWEST_PIXELS", otsu::FEWEST_PIXELS)
        .define("NARROW_BINS", otsu::NARROW_BINS)
        .define("LEAST_INTEGER_SPAN", otsu::LEAST_INTEGER_SPAN)
        .define("CLASS_PER_OUTLIER", otsu::CLASS_PER_OUTLIER)
        .define("NOISE_PERCENT", otsu::NOISE_PERCENT)
        .define("HALF_PERCENT", otsu::HALF_PERCENT)
}

fn groups_for_rounds(image: &Image) -> usize {
    image.shape.pixels().div_ceil(ROUNDS * PIXELS_PER_ROUND * GROUP_SIZE)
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
        let pixels = Argument::long(image.shape.pixels());
        let arguments = [image.into(), pixels, (&counts).into(), (&range).into(), (&level).into()];
        self.launch(&source(image, otsu::BINS), "choose_otsu_level", 1, &arguments)?;
        Ok(level)
    }

    fn tally(&self, indices: &Image, length: usize) -> Result<Image> {
        let (counts, pixels) = (self.memory.zeroed(4 * length)?, indices.shape.pixels());
        let arguments =
            [indices.into(), Argument::long(pixels), (&counts).into(), Argument::long(length)];
        let source = counting_source!("tally.cl", DType::U32, u32);
        self.launch(&source, "tally", groups_for_rounds(indices), &arguments)?;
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
    let (kernel, groups) = match bins {
        ..=LOCAL_COUNTERS => ("count_bins", groups_for_reading(image.byte_count())),
        _ => ("count_many_bins", groups_for_rounds(image)),
    };
    gpu.launch(&source(image, bins), kernel, groups, &arguments)?;
    Ok(Counts { counts, range })
}
