//! Runs one thread for one turn.

use super::kernel::{Address, Slot, Step};
use super::memory::{Intent, Memory};
use crate::error::{Result, Status};
use crate::ptx::{Space, Type};

pub enum Pause {
    TurnOver,
    Barrier { vote: bool, count: Slot },
    Exit,
}

/// Runs from `position` until the thread is about to exceed `accesses` to memory that others see.
/// `position` is left on the step that paused or failed.
#[inline]
pub fn run_turn(
    steps: &[Step],
    position: &mut u32,
    registers: &mut [u64],
    memory: &mut Memory,
    mut accesses: u32,
) -> Result<Pause> {
    let mut at = *position as usize;
    let mut executed = 0;
    let mut is_turn_over = |space| {
        let is_visible = matches!(space, Space::Global | Space::Shared | Space::Generic);
        let is_over = is_visible && accesses == 0;
        accesses = accesses.saturating_sub(is_visible.into());
        is_over
    };
    let outcome = loop {
        let step = &steps[at];
        // Most steps compute; testing for that first spares them a jump table.
        if let Step::Compute { function, result, inputs: [a, b, c] } = *step {
            registers[result as usize] =
                function(registers[a as usize], registers[b as usize], registers[c as usize]);
        } else {
            match *step {
                Step::Branch { predicate, when, target } => {
                    if (registers[predicate as usize] & 1 == 1) == when {
                        at = target as usize;
                        executed += 1;
                        continue;
                    }
                }
                Step::Barrier { vote, count } => {
                    break Ok(Pause::Barrier { vote: registers[vote as usize] & 1 == 1, count });
                }
                Step::Exit => break Ok(Pause::Exit),
                Step::Trap => break Err(Status::LAUNCH_FAILED.because("trap")),
                Step::Load { space, .. }
                | Step::Store { space, .. }
                | Step::Atomic { space, .. }
                    if is_turn_over(space) =>
                {
                    break Ok(Pause::TurnOver);
                }
                _ => {
                    memory.step = at as u32;
                    if let Err(error) = access_memory(step, registers, memory) {
                        break Err(error);
                    }
                }
            }
        }
        at += 1;
        executed += 1;
    };
    *position = at as u32;
    memory.common.counts.steps += executed;
    memory.steps.recent += executed;
    outcome
}

#[inline(always)]
fn access_memory(step: &Step, registers: &mut [u64], memory: &mut Memory) -> Result<()> {
    let resolve = |address: Address| {
        registers[address.base as usize].wrapping_add_signed(address.offset.into())
    };
    match *step {
        Step::Load { space, ty, lanes, address, ref results } => {
            let (size, lanes) = (ty.size(), usize::from(lanes));
            let bytes = memory.access(space, resolve(address), size * lanes, Intent::Read)?;
            for (lane, &result) in results[..lanes].iter().enumerate() {
                registers[result as usize] = read(&bytes[lane * size..], ty);
            }
        }
        Step::Store { space, ty, lanes, address, ref values } => {
            let (size, lanes) = (ty.size(), usize::from(lanes));
            let bytes = memory.access(space, resolve(address), size * lanes, Intent::Write)?;
            for (lane, &value) in values[..lanes].iter().enumerate() {
                write(&mut bytes[lane * size..], size, registers[value as usize]);
            }
        }
        Step::Atomic { space, ty, function, address, old, inputs: [a, b] } => {
            let bytes = memory.access(space, resolve(address), ty.size(), Intent::Atomic)?;
            let found = read(bytes, ty);
            write(bytes, ty.size(), function(found, registers[a as usize], registers[b as usize]));
            registers[old as usize] = found;
        }
        _ => unreachable!("the caller runs all other steps"),
    }
    Ok(())
}

/// Extends by the sign, since the register may be wider than the type.
#[inline(always)]
fn read(bytes: &[u8], ty: Type) -> u64 {
    fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
        *bytes.first_chunk().expect("the access covers the value")
    }
    match ty {
        Type::Pred | Type::U8 => bytes[0].into(),
        Type::S8 => bytes[0] as i8 as u64,
        Type::U16 => u16::from_le_bytes(first(bytes)).into(),
        Type::S16 => i16::from_le_bytes(first(bytes)) as u64,
        Type::U32 | Type::F32 => u32::from_le_bytes(first(bytes)).into(),
        Type::S32 => i32::from_le_bytes(first(bytes)) as u64,
        Type::U64 | Type::S64 | Type::F64 => u64::from_le_bytes(first(bytes)),
    }
}

/// Lengths known at compile time keep `memcpy` out of the loop.
#[inline(always)]
fn write(bytes: &mut [u8], size: usize, value: u64) {
    match size {
        1 => bytes[0] = value as u8,
        2 => bytes[..2].copy_from_slice(&(value as u16).to_le_bytes()),
        4 => bytes[..4].copy_from_slice(&(value as u32).to_le_bytes()),
        _ => bytes[..8].copy_from_slice(&value.to_le_bytes()),
    }
}
