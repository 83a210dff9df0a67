//! Runs of labels, in bands of the image. A thread adds up a band by itself, in a table of the
//! objects that occur there, and the bands' tables are then merged.

mod bands;
mod outlines;
mod painting;
mod pixels;
mod ranks;

use std::mem::MaybeUninit;

use super::memory::{filled, pixels, room_for};
use super::{Cpu, threads};
use crate::dtype::{DType, Pixel};
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::reduce::order_key;
use crate::primitive::regions::{
    DistanceTotals, Ends, Extent, Farthest, Found, IntensityTotals, KeyRange, LabelRun, Moments,
    Powers, Regions, Row, RunSums, Totals, Wanted, moments_of, products_of,
};
use bands::Bands;
pub use bands::for_each_end;
use outlines::Labels;

/// Visiting a run costs about as much as a simple pass over this many pixels.
const WORK_PER_RUN: usize = 32;

impl Regions for Cpu {
    fn find_objects(&self, labels: &Image, with_background: bool) -> Result<Found> {
        let bands = Bands::find(labels, with_background);
        Ok(Found::new(labels, bands.ids.len(), bands))
    }

    fn add_up(&self, objects: &Found, wanted: &Wanted) -> Result<Totals> {
        let (bands, shape) = (objects.storage::<Bands>(), objects.labels.shape);
        let labels = Labels { ids: pixels(&objects.labels), shape };
        let mut totals = Totals::default();
        if wanted.ids {
            totals.ids = bands.ids.clone();
        }
        if wanted.extents {
            totals.extents = bands.add_runs(
                #[inline(always)]
                |run| Extent::of(run, shape),
            );
        }
        if wanted.ends {
            totals.ends = bands.add_runs(|run| Ends::of(run, shape));
        }
        if wanted.products {
            totals.products = bands.add_runs(
                #[inline(always)]
                |run| products_of(run, shape),
            );
        }
        if wanted.rims {
            totals.rims = bands.add_up(|band, rows| labels.add_rims(&band.runs, rows));
        }
        if wanted.self_overlaps {
            totals.self_overlaps =
                bands.add_up(|band, rows| labels.add_self_overlaps(&band.runs, rows));
        }
        for image in wanted.intensities {
            let found =
                with_pixel!(image.dtype, T => intensities::<T>(bands, image, wanted.moments));
            totals.intensities.push(found);
        }
        totals.distances.extend(wanted.distances.iter().map(|at| distances(bands, shape, at)));
        Ok(totals)
    }

    fn keys_at_ranks(
        &self,
        objects: &Found,
        image: &Image,
        areas: &[u32],
        ranks: &[u32],
    ) -> Result<Vec<[u32; 2]>> {
        ranks::select(objects.storage(), image, areas, ranks)
    }

    fn paint_objects(&self, objects: &Found, values: &[u32]) -> Result<Image> {
        painting::paint_objects(objects.storage(), objects.labels.shape, values)
    }

    fn fetch_runs(&self, objects: &Found) -> Result<Vec<LabelRun>> {
        let bands = objects.storage::<Bands>();
        let (count, step) = (bands.run_count(), 1 << 14);
        Ok(filled_in_chunks(
            bands.threads(),
            LabelRun::default(),
            count,
            step,
            |mut skipped, part| {
                let mut part = part.iter_mut();
                for band in &bands.list {
                    let runs = band.runs.get(skipped..).unwrap_or_default();
                    for (&run, copy) in runs.iter().zip(part.by_ref()) {
                        *copy = LabelRun { label: band.object_of(run) as u32, ..run };
                    }
                    skipped = skipped.saturating_sub(band.runs.len());
                }
            },
        ))
    }

    fn measure_runs(&self, image: &Image, runs: &[LabelRun]) -> Result<Vec<RunSums>> {
        let mut all = filled(RunSums::default(), runs.len());
        let threads = threads::count_for(WORK_PER_RUN * runs.len());
        threads::for_each_chunk(threads, &mut all, 4096, |first, part| {
            let (runs, mut results) = (&runs[first..][..part.len()], part.iter_mut());
            with_pixel!(image.dtype, T => pixels::for_sums::<T>(image, runs, |_, sums| {
                *results.next().expect("a result for each run") = sums;
            }));
        });
        Ok(all)
    }

    fn paint_runs(&self, shape: Shape, runs: &[LabelRun]) -> Result<Image> {
        painting::paint_runs(shape, runs)
    }
}

fn intensities<T: Pixel>(bands: &Bands, image: &Image, with_moments: bool) -> IntensityTotals {
    if !T::IS_FLOAT {
        return integer_intensities::<T>(bands, image, with_moments);
    }
    // Floats are added in a unit that follows from their object's range.
    let ranges = bands.add_up(|band, rows| pixels::add_float_ranges(image, &band.runs, rows));
    let (dtype, shape) = (DType::F32, image.shape);
    let parts = bands.in_each(|band| {
        let units: Vec<_> =
            band.objects.iter().map(|&at| ranges[at as usize].unit(dtype)).collect();
        let mut powers = band.table::<Powers>();
        let mut moments = if with_moments { band.table::<Moments>() } else { Vec::new() };
        pixels::for_sums::<f32>(
            image,
            &band.runs,
            #[inline(always)]
            |run, sums| {
                let row = run.label as usize;
                powers[row].add(Powers::of_floats(run, sums, units[row]));
                if with_moments {
                    moments[row].add(moments_of(run.corner(shape), sums, dtype, units[row]));
                }
            },
        );
        (powers, moments)
    });
    let (powers, moments) = parts.into_iter().unzip();
    let moments = if with_moments { bands.merged(moments) } else { Vec::new() };
    IntensityTotals { ranges, powers: bands.merged(powers), moments }
}

fn integer_intensities<T: Pixel>(
    bands: &Bands,
    image: &Image,
    with_moments: bool,
) -> IntensityTotals {
    let (dtype, shape) = (image.dtype, image.shape);
    let key_of_zero = order_key(0, dtype);
    let parts = bands.in_each(|band| {
        let (mut ranges, mut powers) = (band.table::<KeyRange>(), band.table::<Powers>());
        let mut moments = if with_moments { band.table::<Moments>() } else { Vec::new() };
        pixels::for_sums::<T>(
            image,
            &band.runs,
            #[inline(always)]
            |run, sums| {
                let row = run.label as usize;
                ranges[row].add(KeyRange::new(sums.keys));
                powers[row].add(Powers::of_integers(run, sums, key_of_zero));
                if with_moments {
                    moments[row].add(moments_of(run.corner(shape), sums, dtype, Some(0)));
                }
            },
        );
        (ranges, (powers, moments))
    });
    let (ranges, (powers, moments)): (Vec<_>, (Vec<_>, Vec<_>)) = parts.into_iter().unzip();
    let moments = if with_moments { bands.merged(moments) } else { Vec::new() };
    IntensityTotals { ranges: bands.merged(ranges), powers: bands.merged(powers), moments }
}

fn distances(bands: &Bands, shape: Shape, centres: &[[f32; 3]]) -> DistanceTotals {
    let farthest = bands.add_up(|band, rows: &mut [Farthest]| {
        vectorized!(_ => for &run in &band.runs {
            let centre = centres[band.object_of(run)];
            rows[run.label as usize].add(pixels::farthest(run, shape, centre));
        })
    });
    let sums = bands.add_up(|band, rows: &mut [i128]| {
        vectorized!(simd => for &run in &band.runs {
            let object = band.object_of(run);
            let sum = pixels::distance_sum(simd, run, shape, centres[object]);
            rows[run.label as usize].add(farthest[object].in_units(sum).into());
        })
    });
    DistanceTotals { farthest, sums }
}

/// A table whose threads each touch their chunks of `step` first. `change` gets a chunk that holds
/// `value`, with the index of its first row.
pub fn filled_in_chunks<T: Copy + Send + Sync>(
    threads: usize,
    value: T,
    length: usize,
    step: usize,
    change: impl Fn(usize, &mut [T]) + Sync,
) -> Vec<T> {
    let mut table = room_for(length);
    let rows = &mut table.spare_capacity_mut()[..length];
    threads::for_each_chunk(threads, rows, step, |first, chunk| {
        chunk.fill(MaybeUninit::new(value));
        // SAFETY: all of the chunk has just been written.
        change(first, unsafe { &mut *(std::ptr::from_mut(chunk) as *mut [T]) });
    });
    // SAFETY: the chunks cover these rows.
    unsafe { table.set_len(length) };
    table
}
