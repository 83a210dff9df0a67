//! Pointwise expressions, interpreted a block at a time so that intermediates stay in L1.

mod doubles;
pub mod math;
mod operators;
mod registers;

use std::ops::{Range, RangeInclusive};

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::convert::convert;
use super::memory::{Scratch, pixels};
use super::neighbourhood::clamped;
use super::output::Output;
use super::simd::{PREFETCHED_PIXELS, prefetch};
use super::sum::Adder;
use super::{Cpu, threads};
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::map::{Action, MOST_AXES, Map, PerAxis, Program, Step};
use crate::primitive::reduce::Sum;
use registers::{Home, is_free};

const ALL_REGISTER_BYTES: usize = 64 << 10;
/// Claiming a task waits for the stores in flight, so large images have large tasks.
const TASK_PIXELS: RangeInclusive<usize> = 1 << 14..=1 << 18;
const TASKS_PER_THREAD: usize = 16;

impl Map for Cpu {
    fn map(&self, program: &Program) -> Result<Image> {
        let (output, size) = (Output::new(program.dtype, program.shape)?, program.dtype.size());
        Plan::new(program).for_each_block(
            || (),
            |machine, (), block| {
                let start = block.start * size;
                // SAFETY: each block is given to one thread.
                unsafe {
                    let target =
                        (!output.streams()).then(|| output.part(start, block.len() * size));
                    if let Some(values) = machine.evaluate(&block, target) {
                        output.write(start, values);
                    }
                }
            },
        );
        Ok(output.finish())
    }
}

/// Without an image of the values.
pub fn sum(program: &Program) -> Sum {
    let adders = Plan::new(program).for_each_block(
        || Adder::new(program.dtype),
        |machine, adder, block| {
            adder.add(machine.evaluate(&block, None).unwrap_or_default(), false);
        },
    );
    Adder::total(program.dtype, adders.into_iter())
}

struct Plan<'a> {
    program: &'a Program<'a>,
    inputs: Vec<&'a [u8]>,
    homes: Vec<Home>,
    registers: usize,
    /// The steps that have work to do for each block.
    active: Vec<usize>,
    block_pixels: usize,
    block_bytes: usize,
    /// Addresses of first pixels, and pixel sizes.
    prefetched: Vec<(usize, usize)>,
}

impl<'a> Plan<'a> {
    fn new(program: &'a Program<'a>) -> Self {
        let (steps, pixels) = (&program.steps, program.shape.pixels());
        let (homes, registers) = registers::assign(program);
        let is_active = |&index: &usize| match steps[index].action {
            Action::Cast(from) if is_free(steps[from].dtype, steps[index].dtype) => false,
            Action::LoadOnly(_) | Action::Scalar(_) => false,
            _ => matches!(homes[index], Home::Register(_)),
        };
        let active = (0..steps.len()).filter(is_active).collect();
        let widest = steps.iter().map(|step| step.dtype.size()).fold(1, usize::max);
        let bytes = ALL_REGISTER_BYTES / registers.next_power_of_two();
        let block_pixels = pixels.clamp(1, bytes.clamp(2048, 4096) / widest);
        let inputs: Vec<&[u8]> = program.images.iter().map(|image| self::pixels(image)).collect();
        let mut prefetched = Vec::new();
        if pixels >= 8 * PREFETCHED_PIXELS {
            for (image, offset) in leading_loads(program) {
                let size = program.images[image].dtype.size();
                prefetched.push((
                    inputs[image].as_ptr().addr().wrapping_add_signed(offset * size as isize),
                    size,
                ));
            }
        }
        Self {
            program,
            inputs,
            homes,
            registers,
            active,
            block_pixels,
            block_bytes: block_pixels * widest,
            prefetched,
        }
    }

    #[inline(always)]
    fn prefetch(&self, pixels: Range<usize>) {
        for &(first, size) in &self.prefetched {
            (pixels.start * size..pixels.end * size)
                .step_by(64)
                .for_each(|byte| prefetch(first.wrapping_add(byte)));
        }
    }

    fn for_each_block<State: Send>(
        &self,
        new_state: impl Fn() -> State + Sync,
        visit: impl Fn(&mut Machine, &mut State, Range<usize>) + Sync,
    ) -> Vec<State> {
        let pixels = self.program.shape.pixels();
        let threads = threads::count_for(pixels * self.active.len().max(1));
        let share = (pixels / threads / TASKS_PER_THREAD).next_power_of_two();
        let step = share.clamp(*TASK_PIXELS.start(), *TASK_PIXELS.end());
        let new_workspace = || (Machine::new(self), new_state());
        let workspaces = threads::for_each(
            threads,
            pixels.div_ceil(step),
            new_workspace,
            |(machine, state), task| {
                let task = threads::nth_range(task, step, pixels);
                for start in task.clone().step_by(self.block_pixels) {
                    visit(machine, state, start..task.end.min(start + self.block_pixels));
                }
            },
        );
        workspaces.into_iter().map(|(_, state)| state).collect()
    }
}

/// For each plane of each image that is read in order, the offset of the first load to meet a pixel.
fn leading_loads(Program { steps, shape, .. }: &Program) -> impl Iterator<Item = (usize, isize)> {
    let loads = steps.iter().filter_map(|step| match step.action {
        Action::Load(image) => Some((image, 0, 0)),
        Action::LoadShifted(image, [dz, dy, _]) => Some((image, dz as isize, dy as isize)),
        _ => None,
    });
    let mut loads: Vec<_> = loads.collect();
    loads.sort_unstable_by_key(|&(image, dz, dy)| (image, dz, -dy));
    loads.dedup_by_key(|&mut (image, dz, _)| (image, dz));
    loads
        .into_iter()
        .map(|(image, dz, dy)| (image, (dz * shape.height as isize + dy) * shape.width as isize))
}

/// Holds a block of values for each step that is still needed. Images are read where they lie.
struct Machine<'a> {
    plan: &'a Plan<'a>,
    registers: Vec<Scratch>,
}

impl<'a> Machine<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        let Plan { program, inputs, block_bytes, .. } = plan;
        let mut registers: Vec<_> =
            (0..plan.registers).map(|_| Scratch::new::<u8>(*block_bytes)).collect();
        for (step, &home) in program.steps.iter().zip(&plan.homes) {
            let Home::Register(register) = home else { continue };
            with_bits!(step.dtype, T => match step.action {
                Action::Scalar(index) => registers[register].get_mut().fill(program.scalars[index] as T),
                Action::LoadOnly(image) => {
                    registers[register].get_mut().fill(cast_slice::<u8, T>(inputs[image])[0]);
                }
                _ => {}
            });
        }
        Self { plan, registers }
    }

    #[inline(always)]
    fn value(&self, step: usize, block: &Range<usize>) -> &[u8] {
        let size = self.plan.program.steps[step].dtype.size();
        let values = match self.plan.homes[step] {
            Home::Image(image) => &self.plan.inputs[image][block.start * size..],
            Home::Register(register) => self.registers[register].get(),
        };
        &values[..block.len() * size]
    }

    /// Returns the block's values, unless the last step could put them into `target`.
    fn evaluate(&mut self, block: &Range<usize>, mut target: Option<&mut [u8]>) -> Option<&[u8]> {
        let Plan { program, homes, active, .. } = self.plan;
        if active.is_empty() {
            self.plan.prefetch(block.end..block.end + block.len());
        }
        // Reading the next block overlaps with the work on this one, if no step asks for all of it.
        let share = block.len().div_ceil(active.len().max(1)).next_multiple_of(64);
        for (&index, ahead) in active.iter().zip((0..).step_by(share)) {
            self.plan.prefetch(block.end + ahead..block.end + block.len().min(ahead + share));
            let (step, Home::Register(register)) = (&program.steps[index], homes[index]) else {
                continue;
            };
            let is_result = matches!(homes[program.result], Home::Register(own) if own == register);
            if let Some(target) = target.take_if(|_| is_result && active.last() == Some(&index)) {
                self.run(step, block, target);
                return None;
            }
            let mut own = std::mem::take(&mut self.registers[register]);
            self.run(step, block, &mut own.get_mut()[..block.len() * step.dtype.size()]);
            self.registers[register] = own;
        }
        Some(self.value(program.result, block))
    }

    #[inline(always)]
    fn run(&self, step: &Step, block: &Range<usize>, result: &mut [u8]) {
        let (Program { steps, lengths, shape, .. }, inputs) =
            (self.plan.program, &self.plan.inputs);
        let value = |step| self.value(step, block);
        match step.action {
            Action::LoadStrided(image, strides) => with_bits!(step.dtype, T => {
                let source: &[T] = cast_slice(inputs[image]);
                for_each_row(*lengths, strides, block.start, result, |row, offset, rise| match rise {
                    0 => vectorized!(_ => row.fill(source[offset])),
                    _ => row.copy_from_slice(&source[offset..][..row.len()]),
                });
            }),
            Action::LoadShifted(image, offset) => with_bits!(step.dtype, T => {
                let source = cast_slice::<u8, T>(inputs[image]);
                load_shifted(source, *shape, offset, block.start, cast_slice_mut(result));
            }),
            Action::Position(strides) => {
                for_each_row(
                    *lengths,
                    strides,
                    block.start,
                    result,
                    |row: &mut [u32], start, rise| {
                        vectorized!(_ => {
                            let (mut position, rise) = (start as u32, rise as u32);
                            for value in row {
                                (*value, position) = (position, position.wrapping_add(rise));
                            }
                        });
                    },
                );
            }
            Action::Lookup { image, index } => with_bits!(step.dtype, T => {
                let (table, indices) = (cast_slice::<u8, T>(inputs[image]), value(index));
                let pairs = cast_slice_mut(result).iter_mut().zip(cast_slice::<u8, u32>(indices));
                pairs.for_each(|(to, &at)| *to = table.get(at as usize).copied().unwrap_or(0));
            }),
            Action::Cast(from) => convert(value(from), steps[from].dtype, result, step.dtype),
            Action::Apply(operator, [a, b, c]) => {
                operators::apply(operator, steps[c].dtype, [value(a), value(b), value(c)], result);
            }
            Action::Load(_) | Action::LoadOnly(_) | Action::Scalar(_) => {}
        }
    }
}

/// Fills a block that starts at pixel `start` with the pixels at an offset from its own.
fn load_shifted<T: Copy>(
    source: &[T],
    shape: Shape,
    offset: [i32; 3],
    start: usize,
    mut block: &mut [T],
) {
    let (Shape { depth, height, width }, [dz, dy, dx]) = (shape, offset.map(|d| d as isize));
    let (mut row, mut x) = (start / width, start % width);
    while !block.is_empty() {
        let (part, later) = block.split_at_mut(block.len().min(width - x));
        let (z, y) = (clamped(row / height, dz, depth), clamped(row % height, dy, height));
        let (line, first) = (&source[(z * height + y) * width..][..width], clamped(x, dx, width));
        let (before, rest) =
            part.split_at_mut((-dx - x as isize).clamp(0, part.len() as isize) as usize);
        let (inside, after) = rest.split_at_mut(rest.len().min(width - first));
        before.fill(line[0]);
        inside.copy_from_slice(&line[first..][..inside.len()]);
        after.fill(line[width - 1]);
        (block, row, x) = (later, row + 1, 0);
    }
}

/// Splits a block that starts at pixel `start` into parts of rows, and gives each its offset and
/// its stride, which is 0 or 1.
fn for_each_row<T: Pod>(
    mut lengths: PerAxis,
    mut strides: PerAxis,
    start: usize,
    block: &mut [u8],
    mut fill: impl FnMut(&mut [T], usize, usize),
) {
    // Rows of one pixel would be slow.
    for _ in 0..lengths.iter().rev().take_while(|&&length| length == 1).count() {
        lengths.rotate_right(1);
        strides.rotate_right(1);
    }
    let (mut coordinates, mut rest) = ([0; MOST_AXES], start);
    for axis in (0..MOST_AXES).rev() {
        (coordinates[axis], rest) = (rest % lengths[axis], rest / lengths[axis]);
    }
    let (mut block, x) = (cast_slice_mut::<u8, T>(block), MOST_AXES - 1);
    while !block.is_empty() {
        let (row, later) = block.split_at_mut(block.len().min(lengths[x] - coordinates[x]));
        fill(
            row,
            coordinates.iter().zip(strides).map(|(at, stride)| at * stride).sum(),
            strides[x],
        );
        (block, coordinates[x]) = (later, 0);
        for axis in (0..x).rev() {
            coordinates[axis] += 1;
            if coordinates[axis] < lengths[axis] {
                break;
            }
            coordinates[axis] = 0;
        }
    }
}
