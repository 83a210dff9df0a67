//! Dividing work into tasks for the threads.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::helpers::{self, share_out};
use super::output;
use crate::interrupt;
use crate::sync::lock;

/// Calling a thread in costs about as much as a simple pass over this many pixels.
const WORK_PER_THREAD: usize = 1 << 17;

/// How many threads are worth using for `work`, counted in pixels of a simple pass.
pub fn count_for(work: usize) -> usize {
    match work / WORK_PER_THREAD {
        0 | 1 => 1,
        wanted => wanted.min(helpers::count() + 1),
    }
}

/// The next task of one thread's share, on a cache line of its own.
#[repr(align(64))]
struct Cursor(AtomicUsize);

/// Runs tasks `0..tasks` on up to `threads` threads, and returns each thread's state.
///
/// Each starts on a share of its own, and then helps with the others. So it tends to find in its
/// cache what it made in the operation before, and no two fault in the same fresh page.
pub fn for_each<State: Send>(
    threads: usize,
    tasks: usize,
    new_state: impl Fn() -> State + Sync,
    run: impl Fn(&mut State, usize) + Sync,
) -> Vec<State> {
    let work_through = |claimed: &mut dyn Iterator<Item = usize>| {
        let mut state = new_state();
        for task in claimed {
            interrupt::check();
            run(&mut state, task);
        }
        output::publish_writes();
        state
    };
    let threads = threads.min(tasks);
    if threads <= 1 {
        return vec![work_through(&mut (0..tasks))];
    }
    let start = |share: usize| share * tasks / threads;
    let cursors: Vec<_> = (0..threads).map(|share| Cursor(start(share).into())).collect();
    let states = Mutex::new(Vec::with_capacity(threads));
    share_out(threads, &|own| {
        let mut claimed = (own..threads).chain(0..own).flat_map(|share| {
            let (Cursor(next), end) = (&cursors[share], start(share + 1));
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(move |&task| task < end)
        });
        let state = work_through(&mut claimed);
        lock(&states).push(state);
    });
    std::mem::take(&mut lock(&states))
}

/// Like [`for_each`], for a simple pass over `0..length` in ranges of `step`.
pub fn for_each_range<State: Send>(
    length: usize,
    step: usize,
    new_state: impl Fn() -> State + Sync,
    run: impl Fn(&mut State, Range<usize>) + Sync,
) -> Vec<State> {
    for_each(count_for(length), length.div_ceil(step), new_state, |state, task| {
        run(state, nth_range(task, step, length));
    })
}

/// The result of each task, in order.
pub fn map<T: Send>(threads: usize, tasks: usize, run: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let states = for_each(threads, tasks, Vec::new, |done, task| done.push((task, run(task))));
    let mut results: Vec<_> = states.into_iter().flatten().collect();
    results.sort_unstable_by_key(|(task, _)| *task);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Gives out `values` in chunks of `step`, each with the index of its first.
pub fn for_each_chunk<T: Send>(
    threads: usize,
    values: &mut [T],
    step: usize,
    run: impl Fn(usize, &mut [T]) + Sync,
) {
    let chunks: Vec<_> = values.chunks_mut(step).map(Mutex::new).collect();
    for_each(threads, chunks.len(), || (), |(), task| run(task * step, &mut lock(&chunks[task])));
}

pub fn nth_range(index: usize, step: usize, length: usize) -> Range<usize> {
    index * step..length.min((index + 1) * step)
}
