//! The keys at given ranks within objects. Each object's keys are first gathered.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::bands::Bands;
use super::filled_in_chunks;
use super::pixels::{for_pixels, keys_of, padded};
use crate::cpu::TASK_PIXELS;
use crate::cpu::memory::{collected, filled, pixels, push};
use crate::cpu::output::Output;
use crate::cpu::threads::{self, nth_range};
use crate::dtype::{DType, Pixel};
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::reduce::order_key;

/// Up to here the keys stay in L1, where many passes in SIMD beat a histogram.
const FEW_KEYS: usize = 1 << 12;
const BIN_BITS: u32 = 11;
/// From here on the threads share out an object's keys, and not the objects.
const MANY_KEYS: usize = 1 << 19;
/// Selecting costs about as much for each key as this many simple passes.
const WORK_PER_KEY: usize = 8;

pub fn select(bands: &Bands, image: &Image, areas: &[u32], ranks: &[u32]) -> Result<Vec<[u32; 2]>> {
    let mut total = 0;
    let starts = collected(areas.iter().map(|&area| {
        total += area;
        total - area
    }));
    let gathered = with_pixel!(image.dtype, T => gather::<T>(bands, image, &starts, total))?;
    let query = |index: usize| {
        let object = index % areas.len();
        let keys = &pixels::<u32>(&gathered)[starts[object] as usize..][..areas[object] as usize];
        (keys, ranks[index] as usize)
    };
    let threads = threads::count_for(WORK_PER_KEY * total as usize);
    let step = (ranks.len() / (16 * threads)).clamp(1, 1 << 12);
    let mut found = filled_in_chunks(threads, [0; 2], ranks.len(), step, |first, found| {
        for (pair, (keys, rank)) in found.iter_mut().zip((first..ranks.len()).map(query)) {
            if keys.len() < MANY_KEYS {
                *pair = select_pair(keys, rank, 1);
            }
        }
    });
    for object in (0..areas.len()).filter(|&object| areas[object] as usize >= MANY_KEYS) {
        for index in (object..ranks.len()).step_by(areas.len()) {
            let (keys, rank) = query(index);
            found[index] = select_pair(keys, rank, threads::count_for(keys.len()));
        }
    }
    Ok(found)
}

fn gather<T: Pixel>(bands: &Bands, image: &Image, starts: &[u32], total: u32) -> Result<Image> {
    // Each band's part of an object follows that of the band before.
    let mut places = bands.in_each(|band| {
        let mut areas = filled(0u32, band.objects.len());
        band.runs.iter().for_each(|run| areas[run.label as usize] += run.length);
        areas
    });
    let mut cursors = collected(starts.iter().copied());
    for (band, places) in bands.list.iter().zip(&mut places) {
        for (&object, place) in band.objects.iter().zip(places) {
            let cursor = &mut cursors[object as usize];
            (*place, *cursor) = (*cursor, *cursor + *place);
        }
    }
    let output = Output::new(DType::U32, Shape::line(total as usize))?;
    let key_of_zero = order_key(0, image.dtype);
    threads::for_each_chunk(bands.threads(), &mut places, 1, |band, places| {
        let (runs, places) = (&bands.list[band].runs, &mut places[0]);
        vectorized!(simd => for_pixels::<T>(image, runs, #[inline(always)] |run, rest| {
            let place = &mut places[run.label as usize];
            // SAFETY: the areas are those of these runs, so each run has its own part.
            let keys = unsafe { output.part::<u32>(*place as usize, run.length as usize) };
            convert(simd, rest, keys, key_of_zero);
            *place += run.length;
        }))
    });
    Ok(output.finish())
}

/// `values` may go on beyond the keys.
#[inline(always)]
fn convert<S: Simd, T: Pixel>(simd: S, values: &[T], keys: &mut [u32], key_of_zero: u32) {
    let Some(last) = keys.len().checked_sub(16) else {
        let mut spare = None;
        let part = &padded(values, keys.len(), &mut spare).as_chunks().0[0];
        let all: [u32; 16] = keys_of(simd, part, key_of_zero).into();
        return keys.copy_from_slice(&all[..keys.len()]);
    };
    // The last vector overlaps the one before.
    for index in 0..keys.len().div_ceil(16) {
        let first = (16 * index).min(last);
        let part = &values[first..].as_chunks().0[0];
        keys_of(simd, part, key_of_zero).store_slice(&mut keys[first..][..16]);
    }
}

/// How keys lie around a value.
#[derive(Clone, Copy)]
struct Split {
    up_to: usize,
    /// The largest key up to the value, and the smallest above.
    below: u32,
    above: u32,
}

#[inline(always)]
fn split<S: Simd>(simd: S, keys: &[u32], middle: u32) -> Split {
    // Counted from just above the middle, the keys up to it wrap around to the top.
    let origin = middle.wrapping_add(1);
    let (mut up_to, mut least, mut most) = (0, u32::MAX, 0);
    if let Some(last) = keys.last_chunk::<16>() {
        // The last vector overlaps the one before, which only the count must allow for.
        let (parts, rest) = keys.as_chunks::<16>();
        let (last, zero) = (u32x16::from_slice(simd, last), u32x16::splat(simd, 0));
        up_to = (last.simd_le(middle).to_bitmask() >> (16 - rest.len())).count_ones();
        let (mut counts, mut lows, mut highs) = (zero, last - origin, last - origin);
        for part in parts {
            let part = u32x16::from_slice(simd, part);
            counts += part.simd_le(middle).select(zero + 1, zero);
            (lows, highs) = (lows.min(part - origin), highs.max(part - origin));
        }
        (up_to, least, most) = (up_to + counts.reduce_sum(), lows.reduce_min(), highs.reduce_max());
    } else {
        for &key in keys {
            up_to += u32::from(key <= middle);
            (least, most) =
                (least.min(key.wrapping_sub(origin)), most.max(key.wrapping_sub(origin)));
        }
    }
    Split {
        up_to: up_to as usize,
        below: most.wrapping_add(origin),
        above: least.wrapping_add(origin),
    }
}

/// Each pass halves the range in which the key lies, and narrows that half to the keys in it.
#[inline(always)]
fn bisect<S: Simd>(simd: S, keys: &[u32], rank: usize) -> [u32; 2] {
    let Split { above: mut low, below: mut high, .. } = split(simd, keys, u32::MAX);
    while low < high {
        let Split { up_to, below, above } = split(simd, keys, low + (high - low) / 2);
        if up_to == rank + 1 {
            return [below, above];
        }
        (low, high) = if up_to <= rank { (above, high) } else { (low, below) };
    }
    [low; 2]
}

/// The key at `rank` and the next. Many keys are first narrowed to those in the two ranks' bins.
fn select_pair(keys: &[u32], rank: usize, threads: usize) -> [u32; 2] {
    if keys.len() <= FEW_KEYS {
        return vectorized!(simd => bisect(simd, keys, rank));
    }
    let tasks = keys.len().div_ceil(TASK_PIXELS);
    let part = |task| &keys[nth_range(task, TASK_PIXELS, keys.len())];
    let ranges =
        threads::map(threads, tasks, |task| vectorized!(simd => split(simd, part(task), u32::MAX)));
    let low = ranges.iter().fold(u32::MAX, |low, range| low.min(range.above));
    let high = ranges.iter().fold(0, |high, range| high.max(range.below));
    if low == high {
        return [low; 2];
    }
    let shift = ((high - low).ilog2() + 1).saturating_sub(BIN_BITS);
    let bin_of = |key: u32| ((key - low) >> shift) as usize % (1 << BIN_BITS);
    // Two counters for each bin, because adding to one twice in a row must wait for the first store.
    let tables = threads::for_each(
        threads,
        tasks,
        || vec![[0u32; 2]; 1 << BIN_BITS],
        |counts, task| {
            part(task)
                .iter()
                .enumerate()
                .for_each(|(index, &key)| counts[bin_of(key)][index % 2] += 1);
        },
    );
    let mut so_far = 0;
    let ends = Vec::from_iter((0..1 << BIN_BITS).map(|bin| {
        so_far += tables.iter().flat_map(|counts| counts[bin]).sum::<u32>() as usize;
        so_far
    }));
    let [bin, next_bin] =
        [rank, (rank + 1).min(keys.len() - 1)].map(|rank| ends.partition_point(|&end| end <= rank));
    if shift == 0 {
        return [low + bin as u32, low + next_bin as u32];
    }
    if bin < next_bin {
        let middle = low + ((next_bin as u32) << shift) - 1;
        return pair_around(keys, middle, threads);
    }
    let kept = threads::for_each(threads, tasks, Vec::new, |kept, task| {
        part(task).iter().filter(|&&key| bin_of(key) == bin).for_each(|&key| push(kept, key));
    });
    let before = if bin == 0 { 0 } else { ends[bin - 1] };
    select_pair(&collected(kept.into_iter().flatten()), rank - before, threads)
}

/// The largest key up to `middle`, and the smallest above. Both exist.
fn pair_around(keys: &[u32], middle: u32, threads: usize) -> [u32; 2] {
    let nearest = threads::map(threads, keys.len().div_ceil(TASK_PIXELS), |task| {
        let part = &keys[nth_range(task, TASK_PIXELS, keys.len())];
        let Split { below, above, .. } = vectorized!(simd => split(simd, part, middle));
        [below, above]
    });
    let Split { below, above, .. } =
        vectorized!(simd => split(simd, nearest.as_flattened(), middle));
    [below, above]
}
