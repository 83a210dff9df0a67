//! Runs a grid: a few blocks are resident, and their threads take turns in a seeded order.

use super::Counts;
use super::global::GlobalMemory;
use super::interpreter::{Pause, run_turn};
use super::kernel::{Kernel, Slot, special};
use super::layout::Segment;
use super::memory::{Common, Memory};
use super::random::Random;
use super::storage::Storage;
use super::traffic::{self, Access};
use super::work::{ThreadSteps, Work};
use crate::error::{Error, Result, Status};

pub const MAX_THREADS: u64 = 1024;
pub const MAX_BLOCK: [u32; 3] = [1024, 1024, 64];
pub const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
pub const MAX_SHARED: usize = 48 << 10;
pub const WARP_SIZE: u64 = 32;

/// Enough for races between blocks, and few enough for their registers to stay in the host's cache.
const RESIDENT_BLOCKS: usize = 4;

pub struct Launch<'a> {
    pub kernel: &'a Kernel,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared: usize,
    pub device: usize,
    pub seed: u64,
}

/// The place of one resident block; the next block takes it over.
struct Resident {
    index: u64,
    positions: Vec<u32>,
    registers: Vec<u64>,
    local: Vec<u8>,
    shared: Storage,
    logs: Vec<Vec<Access>>,
    steps: Vec<ThreadSteps>,
    /// How many threads wait at the barrier, and the first of them.
    waiting: usize,
    first_waiting: usize,
    votes: u64,
    exited: usize,
}

impl Launch<'_> {
    pub fn run(
        &self,
        parameters: Vec<u8>,
        global: &mut GlobalMemory,
        counts: &mut Counts,
    ) -> Result<()> {
        self.check_limits()?;
        counts.launches += 1;
        let kernel = self.kernel;
        let mut shared_layout = kernel.shared.clone();
        let dynamic_address = shared_layout
            .add("dynamic shared memory", self.dynamic_shared, 16)
            .map_err(|reason| Status::INVALID_VALUE.because(reason))?;
        let mut common = Common {
            device: self.device,
            global,
            counts,
            work: Work {
                kernel: kernel.name.clone(),
                groups: volume(self.grid),
                ..Work::default()
            },
            parameters: Segment { layout: kernel.parameters.clone(), bytes: parameters },
            constants: kernel.constants.clone(),
            shared_layout,
            local_layout: &kernel.local,
        };
        // The schedule depends on the seed and this launch alone, so a failing test fails alone too.
        let mut random = Random::new(self.seed);
        let mut blocks = random.shuffled(volume(self.grid));
        let mut residents = Vec::new();
        for index in blocks.by_ref().take(RESIDENT_BLOCKS) {
            residents.push(self.new_resident(
                index,
                dynamic_address,
                common.shared_layout.size(),
            )?);
        }

        let threads = volume(self.block) as usize;
        let all_of = |place: usize| (0..threads as u16).map(move |thread| (place as u16, thread));
        let mut runnable: Vec<_> = (0..residents.len()).flat_map(all_of).collect();
        let (slots, local_size) = (kernel.registers.len(), kernel.local.size());
        while !runnable.is_empty() {
            let choice = random.below(runnable.len() as u64) as usize;
            let (place, thread) =
                (usize::from(runnable[choice].0), usize::from(runnable[choice].1));
            let resident = &mut residents[place];
            let local = &mut resident.local[thread * local_size..][..local_size];
            let (shared, log) = (&mut resident.shared, &mut resident.logs[thread]);
            let steps = &mut resident.steps[thread];
            let mut memory = Memory { common: &mut common, shared, local, log, steps, step: 0 };
            let registers = &mut resident.registers[thread * slots..][..slots];
            let pause = run_turn(
                &kernel.steps,
                &mut resident.positions[thread],
                registers,
                &mut memory,
                random.turn_length(),
            );
            let is_last = match pause {
                Ok(Pause::TurnOver) => continue,
                Ok(Pause::Barrier { vote, count }) => self.arrive(resident, thread, vote, count)?,
                Ok(Pause::Exit) => self.exit(resident)?,
                Err(error) => return Err(self.finding(resident, thread, error)),
            };
            runnable.swap_remove(choice);
            if !is_last {
                continue;
            }
            common.work.charge(&mut resident.steps);
            if common.counts.is_tracing {
                traffic::count(&mut resident.logs, common.counts);
            }
            if resident.exited == threads {
                let Some(index) = blocks.next() else { continue };
                self.start(resident, index);
            }
            runnable.extend(all_of(place));
        }
        if let Some(recorded) = &mut common.counts.recorded {
            recorded.push(common.work.as_json());
        }
        Ok(())
    }

    fn check_limits(&self) -> Result<()> {
        let Self { kernel, grid, block, .. } = *self;
        let fits = |extent: [u32; 3], limit: [u32; 3]| {
            (0..3).all(|axis| (1..=limit[axis]).contains(&extent[axis]))
        };
        let max_threads = kernel.max_threads.unwrap_or(MAX_THREADS).min(MAX_THREADS);
        let shared = kernel.shared.size() + self.dynamic_shared;
        let problem = if !fits(grid, MAX_GRID) {
            format!("the grid {grid:?} is empty or exceeds {MAX_GRID:?}")
        } else if !fits(block, MAX_BLOCK) || volume(block) > max_threads {
            format!(
                "the block {block:?} is empty or exceeds {MAX_BLOCK:?} or {max_threads} threads"
            )
        } else if let Some(required) = kernel.required_block.filter(|&required| required != block) {
            format!("the block {block:?} is not the required {required:?}")
        } else if shared > MAX_SHARED {
            format!("{shared} bytes of shared memory exceed {MAX_SHARED}")
        } else {
            return Ok(());
        };
        Err(Status::INVALID_VALUE.because(format!("kernel {}: {problem}", kernel.name)))
    }

    fn new_resident(
        &self,
        index: u64,
        dynamic_address: u64,
        shared_size: usize,
    ) -> Result<Resident> {
        let threads = volume(self.block) as usize;
        let mut template = self.kernel.registers.clone();
        set_axes(&mut template, special::BLOCK_EXTENT, self.block.map(u64::from));
        set_axes(&mut template, special::GRID_EXTENT, self.grid.map(u64::from));
        template[special::DYNAMIC_SHARED_ADDRESS as usize] = dynamic_address;
        template[special::DYNAMIC_SHARED_SIZE as usize] = self.dynamic_shared as u64;
        let mut registers = template.repeat(threads);
        for (thread, registers) in (0..).zip(registers.chunks_exact_mut(template.len())) {
            set_axes(registers, special::THREAD, coordinates(thread, self.block));
            registers[special::LANE as usize] = thread % WARP_SIZE;
        }
        let mut resident = Resident {
            index,
            positions: vec![0; threads],
            registers,
            // Not zero, which is what code that forgot to initialise an array would hope for.
            local: vec![0xcd; threads * self.kernel.local.size()],
            shared: Storage::new(shared_size).ok_or(Status::OUT_OF_MEMORY)?,
            logs: vec![Vec::new(); threads],
            steps: vec![ThreadSteps::default(); threads],
            waiting: 0,
            first_waiting: 0,
            votes: 0,
            exited: 0,
        };
        self.start(&mut resident, index);
        Ok(resident)
    }

    fn start(&self, resident: &mut Resident, index: u64) {
        resident.index = index;
        resident.exited = 0;
        resident.positions.fill(0);
        resident.steps.fill(ThreadSteps::default());
        resident.shared.forget_writes();
        let block = coordinates(index, self.grid);
        for registers in resident.registers.chunks_exact_mut(self.kernel.registers.len()) {
            set_axes(registers, special::BLOCK, block);
        }
    }

    /// Whether this thread was the last that the barrier waited for.
    fn arrive(
        &self,
        resident: &mut Resident,
        thread: usize,
        vote: bool,
        count: Slot,
    ) -> Result<bool> {
        if resident.waiting == 0 {
            resident.first_waiting = thread;
        }
        if resident.exited > 0 {
            return Err(self.divergence(resident, thread, "another thread has exited"));
        }
        if resident.positions[thread] != resident.positions[resident.first_waiting] {
            return Err(self.divergence(
                resident,
                thread,
                "another thread waits at a different barrier",
            ));
        }
        resident.waiting += 1;
        resident.votes += u64::from(vote);
        if resident.waiting < resident.positions.len() {
            return Ok(false);
        }
        let each_thread = resident.registers.chunks_exact_mut(self.kernel.registers.len());
        for (position, registers) in resident.positions.iter_mut().zip(each_thread) {
            *position += 1;
            registers[count as usize] = resident.votes;
        }
        (resident.waiting, resident.votes) = (0, 0);
        Ok(true)
    }

    /// Whether the block is finished.
    fn exit(&self, resident: &mut Resident) -> Result<bool> {
        if resident.waiting > 0 {
            return Err(self.divergence(
                resident,
                resident.first_waiting,
                "another thread has exited",
            ));
        }
        resident.exited += 1;
        Ok(resident.exited == resident.positions.len())
    }

    fn divergence(&self, resident: &Resident, thread: usize, cause: &str) -> Error {
        self.finding(
            resident,
            thread,
            Status::LAUNCH_FAILED.because(format!("divergent barrier: {cause}")),
        )
    }

    #[cold]
    fn finding(&self, resident: &Resident, thread: usize, error: Error) -> Error {
        error.status.because(format!(
            "{}; kernel {}, block {:?}, thread {:?}, seed {}, `{}`",
            error.reason,
            self.kernel.name,
            coordinates(resident.index, self.grid),
            coordinates(thread as u64, self.block),
            self.seed,
            self.kernel.texts[resident.positions[thread] as usize],
        ))
    }
}

fn volume(extent: [u32; 3]) -> u64 {
    extent.map(u64::from).iter().product()
}

fn coordinates(index: u64, extent: [u32; 3]) -> [u64; 3] {
    let [width, height, _] = extent.map(u64::from);
    [index % width, index / width % height, index / width / height]
}

fn set_axes(registers: &mut [u64], first: Slot, values: [u64; 3]) {
    registers[first as usize..][..3].copy_from_slice(&values);
}
