//! The simulated device: checked memory, and seeded execution of decoded kernels.

pub mod global;
mod interpreter;
pub mod kernel;
pub mod layout;
pub mod memory;
mod random;
pub mod scheduler;
pub mod storage;
mod traffic;
mod work;

/// What tests can read through `standin_count`.
#[derive(Default)]
pub struct Counts {
    pub launches: u64,
    pub synchronisations: u64,
    pub context_synchronisations: u64,
    pub staged_bytes: u64,
    pub bytes_to_host: u64,
    pub allocations: u64,
    pub module_loads: u64,
    pub global_atomics: u64,
    /// Whether the five that follow are counted, which is slow.
    pub is_tracing: bool,
    pub global_requests: u64,
    pub global_sectors: u64,
    pub wide_sectors: u64,
    pub shared_requests: u64,
    pub bank_conflicts: u64,
    /// Decoded steps: one for most PTX instructions, two or more for a few.
    pub steps: u64,
    /// The work of each launch, while a test asks for it.
    pub recorded: Option<Vec<serde_json::Value>>,
}
