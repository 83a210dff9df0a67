//! Moving pixels unchanged: strided copies, and finding or writing pixels by index.

use std::slice::{from_raw_parts, from_raw_parts_mut};

use fearless_simd::prelude::*;

use super::keys::{Block, Key};
use super::memory::{HostMemory, Scratch, pixels};
use super::output::{self, Output};
use super::simd::prefetch;
use super::threads::{self, nth_range};
use super::{Cpu, TASK_PIXELS};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::layout::{Axis, Layout, Walk};

/// The side of the tiles in which a transpose reuses cache lines.
const TILE: usize = 64;

impl Layout for Cpu {
    fn blank(&self, dtype: DType, shape: Shape) -> Result<Image> {
        Ok(Output::new(dtype, shape)?.finish())
    }

    fn copy_strided(&self, source: &Image, target: &Image, walk: &Walk) -> Result<()> {
        let target = target.storage::<HostMemory>().writable()?;
        // SAFETY: a walk stays within both images, which share no memory.
        unsafe { copy(pixels::<u8>(source).as_ptr(), target, source.dtype, walk) };
        Ok(())
    }

    fn nonzero(&self, mask: &Image) -> Result<Image> {
        let (pixels, length) = (pixels::<u8>(mask), mask.shape.pixels());
        let found =
            threads::map(threads::count_for(length), length.div_ceil(TASK_PIXELS), |task| {
                let task = nth_range(task, TASK_PIXELS, length);
                let (mut indices, mut some) = (Vec::new(), [0; 33]);
                for (block, first) in pixels[task.clone()].chunks(32).zip(task.step_by(32)) {
                    if block.iter().fold(0, |any, &pixel| any | pixel) != 0 {
                        let mut count = 0;
                        for (&pixel, index) in block.iter().zip(first..) {
                            some[count] = index as u32;
                            count += usize::from(pixel != 0);
                        }
                        indices.extend_from_slice(&some[..count]);
                    }
                }
                indices
            });
        let output = Output::new(DType::U32, Shape::line(found.iter().map(Vec::len).sum()))?;
        found.iter().fold(0, |start, indices| {
            // SAFETY: no other thread has the output.
            unsafe { output.write(start, indices) };
            start + indices.len()
        });
        Ok(output.finish())
    }

    fn scatter(&self, values: &Image, indices: &Image, target: &Image) -> Result<()> {
        let (start, length) = (target.storage::<HostMemory>().writable()?, target.shape.pixels());
        with_bits!(values.dtype, T => for (&value, &index) in pixels::<T>(values).iter().zip(pixels::<u32>(indices)) {
            if (index as usize) < length {
                // SAFETY: within the target, which has the type of the values.
                unsafe { start.cast::<T>().add(index as usize).write(value) };
            }
        });
        Ok(())
    }
}

/// # Safety
/// The walk must stay within the memory at both pointers, which is aligned and does not overlap.
pub unsafe fn copy(source: *const u8, target: *mut u8, dtype: DType, walk: &Walk) {
    with_key!(dtype, T => copy_tiles::<T>(&Ends { source, target }, walk));
}

struct Ends {
    source: *const u8,
    target: *mut u8,
}

// SAFETY: a walk writes no pixel twice, so threads write apart.
unsafe impl Sync for Ends {}

fn copy_tiles<T: Key>(ends: &Ends, walk: &Walk) {
    let mut outer = walk.axes.clone();
    let along = outer.pop().expect("a walk has an axis");
    // A tile's rows follow the axis that is closest in the source.
    let closest = (0..outer.len()).rev().min_by_key(|&axis| outer[axis].from.unsigned_abs());
    let down = closest.map_or(Axis { length: 1, from: 0, to: 0 }, |axis| outer.remove(axis));
    let transposes = down.from != 0 && down.from.abs() < along.from.abs();
    let width = along.length.min(if transposes { TILE } else { TASK_PIXELS });
    let height = if transposes { TILE } else { TASK_PIXELS / width };
    let (strips, bands) = (along.length.div_ceil(width), down.length.div_ceil(height));
    let tasks = strips * bands * outer.iter().map(|axis| axis.length).product::<usize>();
    // Neighbouring tiles of a transpose share cache lines, so a thread takes several.
    let batch = (TASK_PIXELS / (width * height.min(down.length))).max(1);
    let streams = output::is_worth_streaming(walk.pixels() * size_of::<T>());
    let tile = |buffers: &mut Scratch, task: usize| {
        let Ends { source, target } = ends;
        let columns = nth_range(task % strips, width, along.length);
        let (mut from, mut to) = (walk.from as isize, walk.to as isize);
        let mut advance = |axis: &Axis, steps: usize| {
            (from, to) = (from + axis.from * steps as isize, to + axis.to * steps as isize);
        };
        advance(&along, columns.start);
        outer.iter().rev().fold(task / strips / bands, |rest, axis| {
            advance(axis, rest % axis.length);
            rest / axis.length
        });
        let rows = nth_range(task / strips % bands, height, down.length);
        let mut from = source.cast::<T>().wrapping_offset(from + down.from * rows.start as isize);
        let (mut along, mut next_row) = (Axis { length: columns.len(), ..along }, down.from);
        let to = target.cast::<T>().wrapping_offset(to + down.to * rows.start as isize);
        // SAFETY: a walk stays within both images, which share no memory; a tile fits a buffer.
        vectorized!(simd => unsafe {
            if transposes {
                // The source's rows may all fall into one cache set, so each is read only once.
                let (staged, turned) = buffers.get_mut::<T>().split_at_mut(TILE * TILE);
                for (column, line) in staged.chunks_exact_mut(TILE).take(columns.len()).enumerate() {
                    let axis = Axis { length: rows.len(), from: down.from, to: 1 };
                    let upcoming = from.wrapping_offset((column + TILE) as isize * along.from).addr();
                    (0..TILE * size_of::<T>()).step_by(64).for_each(|byte| prefetch(upcoming.wrapping_add(byte)));
                    copy_row(from.offset(column as isize * along.from), line.as_mut_ptr(), axis, false);
                }
                transpose(simd, staged, [columns.len(), rows.len()], turned);
                (from, along.from, next_row) = (turned.as_ptr(), 1, TILE as isize);
            }
            for step in 0..rows.len() as isize {
                copy_row(from.offset(next_row * step), to.offset(down.to * step), along, streams);
            }
        });
    };
    threads::for_each(
        threads::count_for(walk.pixels() * size_of::<T>() / if transposes { 1 } else { 2 }),
        tasks.div_ceil(batch),
        || Scratch::new::<T>(if transposes { 2 * TILE * TILE } else { 0 }),
        |buffers, index| {
            nth_range(index, batch, tasks).for_each(|task| tile(buffers, task));
        },
    );
}

/// Of the first rows and columns of a tile, in squares as wide as a 16-byte vector.
#[inline(always)]
fn transpose<S: Simd, T: Key>(simd: S, tile: &[T], [rows, columns]: [usize; 2], turned: &mut [T]) {
    let side = Block::<S, T>::LEN;
    let mut square = [Block::<S, T>::splat(simd, T::LOWEST); 16];
    for y in (0..rows).step_by(side) {
        for x in (0..columns).step_by(side) {
            let source = &tile[y * TILE + x..][..(side - 1) * TILE + side];
            for row in 0..side {
                square[row] = Block::<S, T>::from_slice(simd, &source[row * TILE..][..side]);
            }
            for _ in 0..side.ilog2() {
                let earlier = square;
                for row in 0..side / 2 {
                    (square[2 * row], square[2 * row + 1]) =
                        earlier[row].interleave(earlier[row + side / 2]);
                }
            }
            let target = &mut turned[x * TILE + y..][..(side - 1) * TILE + side];
            for row in 0..side {
                square[row].store_slice(&mut target[row * TILE..][..side]);
            }
        }
    }
}

/// # Safety
/// The axis must stay within the memory at both pointers, which must not overlap.
#[inline(always)]
unsafe fn copy_row<T: Key>(from: *const T, to: *mut T, axis: Axis, streams: bool) {
    let copy = |from_stride: isize, to_stride: isize| {
        for step in 0..axis.length as isize {
            // SAFETY: the caller's promise.
            unsafe { to.offset(step * to_stride).write(from.offset(step * from_stride).read()) };
        }
    };
    // Constant strides let the compiler vectorise the usual cases.
    match (axis.from, axis.to) {
        // SAFETY: the caller's promise.
        (1, 1) if streams => unsafe {
            let bytes = axis.length * size_of::<T>();
            output::stream(
                from_raw_parts_mut(to.cast(), bytes),
                from_raw_parts(from.cast(), bytes),
            );
        },
        // SAFETY: the caller's promise.
        (1, 1) if axis.length == TILE => unsafe { to.copy_from_nonoverlapping(from, TILE) },
        // SAFETY: the caller's promise.
        (1, 1) => unsafe { to.copy_from_nonoverlapping(from, axis.length) },
        (0, 1) => copy(0, 1),
        (-1, 1) => copy(-1, 1),
        (2, 1) => copy(2, 1),
        (3, 1) => copy(3, 1),
        (4, 1) => copy(4, 1),
        (from, to) => copy(from, to),
    }
}
