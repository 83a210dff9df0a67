//! Histograms: private counts per thread, merged.

use std::ops::Range;

use super::memory::{HostMemory, pixels};
use super::output::Output;
use super::simd::prefetch;
use super::{Cpu, reduce, threads};
use crate::dtype::{DType, Pixel};
use crate::error::Result;
use crate::image::{Extremes, Image, Shape};
use crate::primitive::histogram::{Binning, Histogram};
use crate::primitive::otsu;

const BLOCK_PIXELS: usize = 1024;
const TASK_PIXELS: usize = 1 << 13;
/// In simple passes.
const WORK_PER_PIXEL: usize = 5;

impl Histogram for Cpu {
    fn histogram(&self, image: &Image, bins: usize, limits: Option<Extremes>) -> Result<Vec<u64>> {
        Ok(count(image, bins, limits).0)
    }

    fn otsu_level(&self, image: &Image) -> Result<Image> {
        let (counts, range) = count(image, otsu::BINS, None);
        let (counts, range) = without_outliers(image, &counts, range).unwrap_or((counts, range));
        let level = otsu::level(&counts, range, image.dtype);
        let output = Output::new(image.dtype, Shape::line(1))?;
        // SAFETY: no other thread has the output.
        with_pixel!(image.dtype, T => unsafe { output.write(0, &[level as T]) });
        Ok(output.finish())
    }

    fn tally(&self, indices: &Image, length: usize) -> Result<Image> {
        let mut memory = HostMemory::zeroed(4 * length)?;
        let counts = memory.as_mut_slice::<u32>();
        for &index in pixels::<u32>(indices) {
            if let Some(count) = counts.get_mut(index as usize) {
                *count += 1;
            }
        }
        Ok(Image::new(DType::U32, Shape::line(length), memory))
    }
}

/// The counts and the range of the bulk, if they serve better than those of all pixels.
fn without_outliers(image: &Image, all: &[u64], range: Extremes) -> Option<(Vec<u64>, Extremes)> {
    let bulk = otsu::crowded_bulk(all, range, image.dtype)?;
    let range = with_pixel!(image.dtype, T => extremes_of_bulk::<T>(pixels(image), &bulk));
    let (counts, _) = (range.min < range.max).then(|| count(image, otsu::BINS, Some(range)))?;
    otsu::has_objects(&counts, range, image.dtype, bulk.outliers).then_some((counts, range))
}

fn extremes_of_bulk<T: Pixel + Into<f64>>(values: &[T], bulk: &otsu::Bulk) -> Extremes {
    let empty = Extremes { min: f64::INFINITY, max: f64::NEG_INFINITY };
    let ranges = for_each_task(
        values.len(),
        || empty,
        |range, task| {
            for value in values[task].iter().map(|&value| value.into()) {
                if bulk.above < value && value < range.min {
                    range.min = value;
                }
                if range.max < value && value <= bulk.up_to {
                    range.max = value;
                }
            }
        },
    );
    ranges.iter().fold(empty, |a, b| Extremes { min: a.min.min(b.min), max: a.max.max(b.max) })
}

fn for_each_task<State: Send>(
    pixels: usize,
    new_state: impl Fn() -> State + Sync,
    run: impl Fn(&mut State, Range<usize>) + Sync,
) -> Vec<State> {
    let threads = threads::count_for(WORK_PER_PIXEL * pixels);
    threads::for_each(threads, pixels.div_ceil(TASK_PIXELS), new_state, |state, task| {
        run(state, threads::nth_range(task, TASK_PIXELS, pixels));
    })
}

/// The counts, and the range that they cover.
fn count(image: &Image, bins: usize, limits: Option<Extremes>) -> (Vec<u64>, Extremes) {
    let fills_a_table = image.shape.pixels() >= 1 << 19;
    match image.dtype {
        DType::Bool | DType::U8 => {
            rebin(image, tally::<u8, 256>(image), |code| code as u8, bins, limits)
        }
        DType::I8 => rebin(image, tally::<u8, 256>(image), |code| code as i8, bins, limits),
        DType::U16 if fills_a_table => {
            rebin(image, tally::<u16, 65536>(image), |code| code as u16, bins, limits)
        }
        DType::I16 if fills_a_table => {
            rebin(image, tally::<u16, 65536>(image), |code| code as i16, bins, limits)
        }
        _ => bin_each_pixel(image, bins, limits),
    }
}

/// Counts of codes below `CODES`. Neighbours go to different tables, because incrementing one
/// counter twice in a row must wait for the first store.
struct Tally<const CODES: usize> {
    tables: Vec<u32>,
    room: usize,
    totals: Vec<u64>,
}

impl<const CODES: usize> Tally<CODES> {
    const TABLES: usize = if CODES > 256 { 2 } else { 4 };
    /// Padded, so that the same code in two tables does not share a cache set.
    const PITCH: usize = CODES + 80;

    fn new() -> Self {
        Self {
            tables: vec![0; Self::TABLES * Self::PITCH],
            room: u32::MAX as usize,
            totals: Vec::new(),
        }
    }

    /// Meanwhile it asks for as many pixels from `upcoming` on.
    #[inline(always)]
    fn add<Code: Pixel + Into<usize>, T>(&mut self, codes: &[Code], upcoming: *const T) {
        if self.room < codes.len() {
            self.carry();
        }
        self.room -= codes.len();
        let tables = &mut self.tables[..Self::TABLES * Self::PITCH];
        // One wide load and shifts leave the load ports to the counters.
        let (groups, rest) = codes.as_chunks::<16>();
        for (index, group) in groups.iter().enumerate() {
            prefetch(upcoming.wrapping_add(16 * index).addr());
            for word in bytemuck::cast_slice::<Code, [u8; 8]>(group) {
                let word = u64::from_le_bytes(*word) as usize;
                for index in 0..8 / size_of::<Code>() {
                    let code = (word >> (8 * size_of::<Code>() * index)) % CODES;
                    tables[index % Self::TABLES * Self::PITCH + code] += 1;
                }
            }
        }
        for &code in rest {
            tables[code.into()] += 1;
        }
    }

    fn carry(&mut self) {
        let totals = std::mem::take(&mut self.totals);
        self.totals = self.added_to(totals);
        self.tables.fill(0);
        self.room = u32::MAX as usize;
    }

    fn added_to(&self, mut totals: Vec<u64>) -> Vec<u64> {
        totals.resize(CODES, 0);
        vectorized!(_ => for table in self.tables.chunks_exact(Self::PITCH) {
            for (total, &count) in totals.iter_mut().zip(table) {
                *total += u64::from(count);
            }
        });
        totals
    }

    fn merge(tallies: Vec<Self>) -> Vec<u64> {
        tallies.iter().fold(Vec::new(), |totals, tally| add(tally.added_to(totals), &tally.totals))
    }
}

fn add(mut totals: Vec<u64>, counts: &[u64]) -> Vec<u64> {
    totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
    totals
}

/// How often each bit pattern occurs.
fn tally<Code: Pixel + Into<usize>, const CODES: usize>(image: &Image) -> Vec<u64> {
    let codes = pixels::<Code>(image);
    let count = |tally: &mut Tally<CODES>, task: Range<usize>| {
        tally.add(&codes[task.clone()], codes.as_ptr().wrapping_add(task.start + BLOCK_PIXELS));
    };
    Tally::merge(for_each_task(codes.len(), Tally::new, count))
}

/// Counts per value give the range too, so the pixels are read once.
fn rebin<T: Pixel>(
    image: &Image,
    counts: Vec<u64>,
    value: fn(usize) -> T,
    bins: usize,
    limits: Option<Extremes>,
) -> (Vec<u64>, Extremes) {
    let end = counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1);
    let present = || counts[..end].iter().enumerate().filter(|(_, count)| **count > 0);
    let range = limits.unwrap_or_else(|| {
        let values = present().map(|(code, _)| value(code).to_i64());
        let (min, max) = values.fold((i64::MAX, i64::MIN), |(a, b), v| (a.min(v), b.max(v)));
        Extremes { min: min as f64, max: max as f64 }
    });
    let binning = Binning::new(image.dtype, range, bins);
    let mut binned = vec![0; bins];
    present().for_each(|(code, count)| binned[binning.bin(value(code)) as usize] += count);
    (binned, range)
}

fn bin_each_pixel(image: &Image, bins: usize, limits: Option<Extremes>) -> (Vec<u64>, Extremes) {
    let whole = || image.known_extremes().unwrap_or_else(|| reduce::extremes(image));
    let whole = (limits.is_none() || image.dtype == DType::F32).then(whole);
    let finite = || whole.filter(|whole| whole.are_finite());
    let range = limits.or_else(finite).unwrap_or_else(|| reduce::finite_extremes(image));
    let binning = Binning::new(image.dtype, range, bins);
    let mut counts = with_pixel!(image.dtype, T => match bins {
        ..=256 => count_in_few_bins::<T>(pixels(image), binning),
        _ => count_in_many_bins::<T>(pixels(image), binning, bins),
    });
    counts.truncate(bins);
    if whole.is_some_and(|whole| whole.min.is_nan()) {
        let nans = pixels::<f32>(image).iter().filter(|value| value.is_nan()).count();
        counts[0] = counts[0].saturating_sub(nans as u64);
    }
    (counts, range)
}

fn count_in_few_bins<T: Pixel>(values: &[T], binning: Binning) -> Vec<u64> {
    Tally::<256>::merge(for_each_task(values.len(), Tally::new, |tally, task| {
        let mut codes = [0u8; BLOCK_PIXELS];
        for block in values[task].chunks(BLOCK_PIXELS) {
            vectorized!(_ => for (code, &value) in codes.iter_mut().zip(block) {
                *code = binning.bin(value) as u8;
            });
            tally.add(&codes[..block.len()], block.as_ptr_range().end);
        }
    }))
}

fn count_in_many_bins<T: Pixel>(values: &[T], binning: Binning, bins: usize) -> Vec<u64> {
    let tables = for_each_task(
        values.len(),
        || vec![0u64; bins],
        |counts, task| {
            let mut codes = [0u32; BLOCK_PIXELS];
            for block in values[task].chunks(BLOCK_PIXELS) {
                vectorized!(_ => for (code, &value) in codes.iter_mut().zip(block) {
                    *code = binning.bin(value);
                });
                codes[..block.len()].iter().for_each(|&code| counts[code as usize] += 1);
            }
        },
    );
    tables.iter().fold(vec![0; bins], |totals, counts| add(totals, counts))
}
