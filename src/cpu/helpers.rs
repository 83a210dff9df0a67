//! The one pool of threads, which join in a caller's work if they arrive in time.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder, Yield};

use super::share;
use crate::interrupt;
use crate::sync::{OnExit, hold_during_forks, lock};

/// Waking a thread takes longer than many operations do, so it stays awake this long for more.
const PATIENCE: Duration = Duration::from_micros(200);

/// The threads beside the caller's own, and the process that started them.
static HELPERS: Mutex<Option<(u32, Option<&'static ThreadPool>)>> = Mutex::new(None);

thread_local! {
    static LINGERS: Cell<bool> = const { Cell::new(false) };
}

fn pool() -> Option<&'static ThreadPool> {
    hold_during_forks!(lock(&HELPERS));
    let process = std::process::id();
    let mut helpers = lock(&HELPERS);
    match *helpers {
        Some((owner, pool)) if owner == process => pool,
        // A fork leaves the threads behind. Their pool could never be joined, so it is leaked.
        _ => helpers.insert((process, start())).1,
    }
}

fn start() -> Option<&'static ThreadPool> {
    let count = Some(share::cores().threads - 1).filter(|&count| count > 0)?;
    let builder = ThreadPoolBuilder::new().num_threads(count);
    // Where a limit on processes forbids more threads, the caller works alone.
    let pool = builder.thread_name(|index| format!("gpuimg-{index}")).build().ok()?;
    Some(Box::leak(Box::new(pool)))
}

pub fn count() -> usize {
    pool().map_or(0, ThreadPool::current_num_threads)
}

/// It gets its number in the order of arrival. The caller's is 0.
type Worker<'a> = &'a (dyn Fn(usize) + Sync);

struct Job {
    /// Helpers hold it for reading while they work. The caller takes it back before it returns.
    worker: RwLock<Option<Worker<'static>>>,
    arrivals: AtomicUsize,
    caller: Thread,
    caller_has_left: Arc<AtomicBool>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Job {
    fn help(&self) {
        if let Ok(worker) = self.worker.try_read()
            && let Some(worker) = *worker
        {
            let number = self.arrivals.fetch_add(1, Ordering::Relaxed);
            let work =
                AssertUnwindSafe(|| interrupt::helping(&self.caller_has_left, || worker(number)));
            if let Err(panic) = catch_unwind(work) {
                lock(&self.panic).get_or_insert(panic);
            }
        }
        self.caller.unpark();
    }

    /// Only the caller hears of an interrupt, so it must stay awake for the others.
    fn wait_for_helpers(&self) {
        let start = Instant::now();
        while self.worker.try_write().map(|mut worker| worker.take()).is_err() {
            if start.elapsed() < PATIENCE {
                thread::yield_now();
            } else {
                thread::park_timeout(Duration::from_millis(50));
                interrupt::check();
            }
        }
    }
}

/// Runs `worker` here, and on other threads that start before it is done here.
pub fn share_out(threads: usize, worker: Worker) {
    let Some(pool) = (threads > 1).then(pool).flatten() else { return worker(0) };
    // SAFETY: `taking_back` waits for all who use the reference and removes it, however this ends.
    let lent = unsafe { std::mem::transmute::<Worker, Worker<'static>>(worker) };
    let job = Arc::new(Job {
        worker: RwLock::new(Some(lent)),
        arrivals: AtomicUsize::new(1),
        caller: thread::current(),
        caller_has_left: Arc::default(),
        panic: Mutex::default(),
    });
    let taking_back = OnExit(|| {
        job.caller_has_left.store(true, Ordering::Relaxed);
        job.worker.write().unwrap_or_else(PoisonError::into_inner).take();
    });
    for job in std::iter::repeat_n(job.clone(), threads - 1) {
        pool.spawn(move || {
            job.help();
            linger();
        });
    }
    worker(0);
    job.wait_for_helpers();
    drop(taking_back);
    let panic = lock(&job.panic).take();
    if let Some(panic) = panic {
        resume_unwind(panic);
    }
}

fn linger() {
    if LINGERS.replace(true) {
        return;
    }
    let mut since = Instant::now();
    while since.elapsed() < PATIENCE {
        match rayon::yield_now() {
            Some(Yield::Executed) => since = Instant::now(),
            _ => thread::yield_now(),
        }
    }
    LINGERS.set(false);
}
