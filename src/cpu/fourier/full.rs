//! Between the half of a spectrum that is kept, and all of it in the natural order.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lines::store;
use super::{lanes, new_spectrum, parts_of};
use crate::cpu::memory::{Scratch, pixels};
use crate::cpu::output::Output;
use crate::cpu::simd::{load, prefetch};
use crate::cpu::threads::{self, nth_range};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::fourier::{Layout, Plan, Spectrum};

/// A task's rows lie together in each block.
const ROWS: usize = 16;

/// Gives each thread some rows of the layout at a time, with working space for their halves.
fn for_each_band(layout: Layout, run: impl Fn(usize, Range<usize>, &mut [f32]) + Sync) {
    let (bands, pitch) = (layout.height.div_ceil(ROWS), layout.blocks * layout.block);
    let workspace = || Scratch::new::<f32>((ROWS.min(layout.height) + 1) * pitch);
    let threads = threads::count_for(4 * layout.shape().pixels());
    threads::for_each(threads, layout.depth * bands, workspace, |halves, task| {
        run(task / bands, nth_range(task % bands, ROWS, layout.height), halves.get_mut());
    });
}

/// Where the row of these places begins in the natural order, and where its opposite does.
fn starts([z, y, x]: [&Plan; 3], plane: usize, row: usize) -> [usize; 2] {
    let (plane, row) = (z.frequencies[plane] as usize, y.frequencies[row] as usize);
    [plane * y.length + row, z.opposite(plane) * y.length + y.opposite(row)]
        .map(|row| row * x.length)
}

pub fn unfolded(spectrum: &Spectrum, plans: [&Plan; 3]) -> Result<[Image; 2]> {
    let shape = Shape::from_lengths(&plans.map(|plan| plan.length))?;
    let outputs = [Output::new(DType::F32, shape)?, Output::new(DType::F32, shape)?];
    let (layout, half) = (spectrum.layout, plans[2].half());
    let pitch = layout.blocks * layout.block;
    for_each_band(layout, |plane, rows, halves| {
        let (halves, mirrored) = halves.split_at_mut(rows.len() * pitch);
        let mirrored = &mut mirrored[..shape.width - half];
        for ((part, output), sign) in spectrum.parts.iter().zip(&outputs).zip([1.0, -1.0]) {
            let first = &pixels::<f32>(part)[plane * layout.plane() + rows.start * layout.block..];
            let steps = Steps { from: [layout.height * lanes(), lanes()], to: [lanes(), pitch] };
            // SAFETY: the band's rows lie within the part, and the halves hold them.
            unsafe { steps.copy(first.as_ptr(), halves.as_mut_ptr(), layout.blocks, rows.len()) };
            for (row, own) in rows.clone().zip(halves.chunks(pitch)) {
                let ([start, opposite], repeated) =
                    (starts(plans, plane, row), &own[1..][..mirrored.len()]);
                vectorized!(_ => for (to, &from) in mirrored.iter_mut().zip(repeated.iter().rev()) {
                    *to = sign * from;
                });
                // SAFETY: each row is the opposite of exactly one, so each half is written once.
                unsafe {
                    output.write(start, &own[..half]);
                    output.write(opposite + half, mirrored);
                }
            }
        }
    });
    Ok(outputs.map(Output::finish))
}

pub fn folded(full: [&Image; 2], plans: [&Plan; 3]) -> Result<Spectrum> {
    let (shape, half) = (full[0].shape, plans[2].half());
    let spectrum = new_spectrum(Layout::new(shape.depth, shape.height, plans[2], lanes()))?;
    let (layout, parts) = (spectrum.layout, &parts_of(&spectrum));
    let pitch = layout.blocks * layout.block;
    for_each_band(layout, |plane, rows, halves| {
        let band = parts.skip(plane * layout.plane() + rows.start * layout.block);
        for ((part, first), sign) in full.iter().zip([band.re, band.im]).zip([1.0, -1.0]) {
            for (row, means) in rows.clone().zip(halves.chunks_mut(pitch)) {
                let rows =
                    starts(plans, plane, row).map(|at| &pixels::<f32>(part)[at..][..shape.width]);
                means[0] = (rows[0][0] + sign * rows[1][0]) * 0.5;
                let pairs = rows[0][1..].iter().zip(rows[1].iter().rev());
                vectorized!(_ => for (mean, (&own, &opposite)) in means[1..half].iter_mut().zip(pairs) {
                    *mean = (own + sign * opposite) * 0.5;
                });
            }
            let steps = Steps { from: [lanes(), pitch], to: [layout.height * lanes(), lanes()] };
            // SAFETY: the band is this task's alone, and the halves hold its rows.
            unsafe { steps.copy(halves.as_ptr(), first, layout.blocks, rows.len()) };
        }
    });
    Ok(spectrum)
}

/// From block to block, and from row to row.
struct Steps {
    from: [usize; 2],
    to: [usize; 2],
}

impl Steps {
    unsafe fn copy(&self, from: *const f32, to: *mut f32, blocks: usize, rows: usize) {
        vectorized!(simd => for block in 0..blocks {
            // SAFETY: the caller's promise.
            unsafe { self.copy_block(simd, from.add(block * self.from[0]), to.add(block * self.to[0]), rows) };
        })
    }

    #[inline(always)]
    unsafe fn copy_block<S: Simd>(&self, simd: S, from: *const f32, to: *mut f32, rows: usize) {
        for row in 0..rows {
            prefetch(from.wrapping_add(4 * self.from[0] + row * self.from[1]).addr());
            // SAFETY: the caller's promise.
            unsafe {
                store::<S>(to.add(row * self.to[1]), load(simd, from.add(row * self.from[1])))
            };
        }
    }
}
