//! The keys at given ranks within objects. As many threads search an object as its size is worth.

use bytemuck::{Pod, Zeroable, cast_slice};

use super::Runs;
use crate::cpu::memory::{collected, filled, push};
use crate::dtype::DType;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::buffer::Buffer;
use crate::gpu::runtime::{Argument, GROUP_SIZE};
use crate::gpu::source::{Source, kernel_file};
use crate::image::Image;
use crate::primitive::reduce::order_key;

const TEAM_SIZES: [usize; 4] = [1, 8, 64, GROUP_SIZE];
/// The most that a member of a team reads in a pass.
const KEYS_PER_THREAD: usize = 32;
/// Larger objects are shared out among groups.
const KEYS_PER_GROUP: usize = KEYS_PER_THREAD * GROUP_SIZE;
const DIGITS: usize = 256;
const _: () = assert!(DIGITS == GROUP_SIZE, "digits are counted with a thread for each");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Query {
    start: u32,
    count: u32,
    rank: u32,
    /// The index of a word in the answers.
    answer: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Share {
    query: u32,
    first: u32,
}

fn source() -> Source {
    kernel_file!("regions/runs.h", "regions/ranks.cl").define("KEYS_PER_GROUP", KEYS_PER_GROUP)
}

pub fn select(
    gpu: &Gpu,
    runs: &Runs,
    image: &Image,
    areas: &[u32],
    ranks: &[u32],
) -> Result<Vec<[u32; 2]>> {
    let mut total = 0;
    let starts = collected(areas.iter().map(|&area| {
        total += area;
        total - area
    }));
    // Counted from here, keys have no more bytes than the pixels.
    let lowest_key = match image.dtype {
        dtype @ (DType::I8 | DType::I16) => order_key(dtype.limits().0 as i32, dtype),
        _ => 0,
    };
    let keys = gpu.memory.allocate(total as usize * size_of::<u32>())?;
    let cursors = gpu.memory.holding(cast_slice(&starts))?;
    let further = [
        image.into(),
        Argument::long(image.shape.pixels()),
        Argument::Bits32(lowest_key),
        (&cursors).into(),
        (&keys).into(),
    ];
    let gathering = source().reading(image.dtype).define("GATHERING", 1);
    runs.launch(gpu, &gathering, "gather_keys", image.shape, &further)?;

    let (mut for_teams, mut large) = (TEAM_SIZES.map(|_| Vec::new()), Vec::new());
    let objects = starts.iter().zip(areas).cycle();
    for ((&rank, (&start, &count)), answer) in ranks.iter().zip(objects).zip((0..).step_by(2)) {
        let query = Query { start, count, rank, answer };
        match TEAM_SIZES.iter().position(|size| count as usize <= size * KEYS_PER_THREAD) {
            Some(class) => push(&mut for_teams[class], query),
            None => large.extend([
                query,
                Query { rank: (rank + 1).min(count - 1), answer: answer + 1, ..query },
            ]),
        }
    }
    let answers = gpu.memory.zeroed(ranks.len() * size_of::<[u32; 2]>())?;
    for (queries, size) in for_teams.iter().zip(TEAM_SIZES).filter(|(some, _)| !some.is_empty()) {
        select_in_teams(gpu, &keys, queries, size, &answers)?;
    }
    if !large.is_empty() {
        select_by_digits(gpu, &keys, &large, image.dtype.size(), &answers)?;
    }
    let mut found = filled([0u32; 2], ranks.len());
    answers.read(&mut found)?;
    found.as_flattened_mut().iter_mut().for_each(|key| *key += lowest_key);
    Ok(found)
}

fn select_in_teams(
    gpu: &Gpu,
    keys: &Buffer,
    queries: &[Query],
    team_size: usize,
    answers: &Buffer,
) -> Result<()> {
    let list = gpu.memory.holding(cast_slice(queries))?;
    let (count, size) = (Argument::long(queries.len()), Argument::int(team_size));
    let groups = (queries.len() * team_size).div_ceil(GROUP_SIZE);
    let arguments = [keys.into(), (&list).into(), count, size, answers.into()];
    gpu.launch(&source(), "select_in_teams", groups, &arguments)
}

fn select_by_digits(
    gpu: &Gpu,
    keys: &Buffer,
    queries: &[Query],
    bytes: usize,
    answers: &Buffer,
) -> Result<()> {
    let shares = collected(queries.iter().zip(0..).flat_map(|(&Query { count, .. }, query)| {
        (0..count).step_by(KEYS_PER_GROUP).map(move |first| Share { query, first })
    }));
    let list = &gpu.memory.holding(cast_slice(queries))?;
    let share_list = &gpu.memory.holding(cast_slice(&shares))?;
    for byte in (0..bytes).rev() {
        let counts = &gpu.memory.zeroed(queries.len() * DIGITS * size_of::<u32>())?;
        let (shift, count) = (Argument::int(8 * byte), Argument::long(queries.len()));
        let arguments =
            [keys.into(), list.into(), share_list.into(), answers.into(), shift, counts.into()];
        gpu.launch(&source(), "count_digits", shares.len(), &arguments)?;
        let arguments = [list.into(), count, counts.into(), shift, answers.into()];
        gpu.launch(&source(), "choose_digits", queries.len().div_ceil(GROUP_SIZE), &arguments)?;
    }
    Ok(())
}
