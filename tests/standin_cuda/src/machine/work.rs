//! The work of one launch, as a GPU would have to do it.

use std::collections::HashMap;

use super::scheduler::WARP_SIZE;

#[derive(Default)]
pub struct Work {
    pub kernel: String,
    pub groups: u64,
    /// From barrier to barrier, each thread of a warp is charged the steps of the slowest.
    pub warp_steps: u64,
    pub longest_thread: u64,
    /// How many atomic operations each global address had.
    pub atomics: HashMap<u64, u64>,
}

/// A thread's steps since its block's last barrier, and before that.
#[derive(Clone, Copy, Default)]
pub struct ThreadSteps {
    pub recent: u64,
    earlier: u64,
}

impl Work {
    /// For a block whose threads have all reached a barrier, or their end.
    pub fn charge(&mut self, threads: &mut [ThreadSteps]) {
        for warp in threads.chunks_mut(WARP_SIZE as usize) {
            self.warp_steps += WARP_SIZE * warp.iter().fold(0, |most, own| own.recent.max(most));
            for thread in warp {
                thread.earlier += std::mem::take(&mut thread.recent);
                self.longest_thread = self.longest_thread.max(thread.earlier);
            }
        }
    }

    pub fn as_json(&self) -> serde_json::Value {
        serde_json::json!({
            "kernel": self.kernel,
            "groups": self.groups,
            "warp_steps": self.warp_steps,
            "longest_thread": self.longest_thread,
            "atomics": self.atomics.values().sum::<u64>(),
            "hottest_atomics": self.atomics.values().max().unwrap_or(&0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warp_pays_for_its_slowest_thread_at_each_barrier() {
        let (mut work, mut threads) = (Work::default(), [ThreadSteps::default(); 64]);
        (threads[0].recent, threads[1].recent, threads[40].recent) = (10, 3, 2);
        work.charge(&mut threads);
        threads[1].recent = 9;
        work.charge(&mut threads);
        assert_eq!((work.warp_steps, work.longest_thread), (32 * (10 + 2 + 9), 12));
    }
}
