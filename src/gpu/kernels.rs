//! Modules, compiled on first use and kept in memory and on disk.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::disk_cache::{self, DiskCache};
use super::runtime::{Module, Runtime};
use super::source::Source;
use crate::error::Result;
use crate::sync::lock;

type Variants = HashMap<String, Arc<dyn Module>>;

pub struct Kernels {
    loaded: Mutex<HashMap<&'static str, Variants>>,
    disk: Option<DiskCache>,
}

impl Kernels {
    pub fn new(disk: Option<DiskCache>) -> Self {
        Self { loaded: Mutex::default(), disk }
    }

    /// The lock is held while compiling, so that threads wait for a module instead of repeating it.
    pub fn module(&self, runtime: &dyn Runtime, source: &Source) -> Result<Arc<dyn Module>> {
        let mut loaded = lock(&self.loaded);
        let variants = loaded.entry(source.name).or_default();
        if let Some(module) = variants.get(&source.prelude) {
            return Ok(module.clone());
        }
        let text = source.text(runtime);
        log::debug!(target: "gpuimg::source", "{text}");
        let module = disk_cache::load_or_compile(self.disk.as_ref(), runtime, source.name, &text)?;
        variants.insert(source.prelude.clone(), module.clone());
        Ok(module)
    }
}
