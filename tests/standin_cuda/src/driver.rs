//! The state of the driver: devices with their primary contexts, streams and modules.

use std::collections::HashMap;
use std::time::Instant;

use crate::decode;
use crate::error::{Result, Status};
use crate::image::Image;
use crate::machine::Counts;
use crate::machine::global::{GlobalMemory, Owner};
use crate::machine::kernel::Kernel;
use crate::ptx::Space;
use crate::script::{self, Script};
use crate::timeline::{Progress, Timeline};
use crate::visibility::visible_devices;

/// Handles are numbers that are never reused, so a stale one is always recognised.
pub type Handle = usize;

/// The handle of device 0's primary context; those of the others follow.
pub const FIRST_CONTEXT: Handle = 0x1000;
const FIRST_HANDLE: Handle = 0x10_0000;
/// The null, legacy and per-thread streams, which every context has.
const DEFAULT_STREAMS: std::ops::RangeInclusive<Handle> = 0..=2;

pub struct Device {
    pub properties: script::Device,
    /// How often its primary context is retained.
    pub references: u32,
    pub sticky_error: Option<Status>,
}

pub struct Driver {
    pub script: Script,
    /// The visible devices; empty before `cuInit`.
    pub devices: Vec<Device>,
    pub memory: GlobalMemory,
    pub counts: Counts,
    /// The device of each stream and module.
    streams: HashMap<Handle, usize>,
    modules: HashMap<Handle, usize>,
    pub functions: HashMap<Handle, Function>,
    pub events: HashMap<Handle, Event>,
    pub timeline: Timeline,
    /// The stream that was last told to wait, and the one that it waits for.
    pub last_wait: (Handle, Handle),
    last_handle: Handle,
}

pub struct Event {
    pub is_timed: bool,
    pub mark: Option<Mark>,
}

/// Where an event was last recorded.
#[derive(Clone)]
pub struct Mark {
    /// A stream, or a whole context.
    pub source: Handle,
    pub until: Progress,
    pub time: Instant,
}

pub struct Function {
    pub device: usize,
    pub kernel: Kernel,
    module: Handle,
}

impl Driver {
    pub fn from_environment() -> Result<Self> {
        let json = environment("STANDIN_CUDA").filter(|json| !json.trim().is_empty());
        let script = Script::parse(json.as_deref().unwrap_or("{}"))
            .map_err(|reason| Status::INVALID_VALUE.because(format!("STANDIN_CUDA: {reason}")))?;
        Ok(Self {
            script,
            devices: Vec::new(),
            memory: GlobalMemory::default(),
            counts: Counts::default(),
            streams: HashMap::new(),
            modules: HashMap::new(),
            functions: HashMap::new(),
            events: HashMap::new(),
            timeline: Timeline::default(),
            last_wait: (0, 0),
            last_handle: FIRST_HANDLE,
        })
    }

    pub fn initialise(&mut self) -> Result<()> {
        if self.devices.is_empty() {
            let visible = visible_devices(
                &self.script.devices,
                environment("CUDA_VISIBLE_DEVICES").as_deref(),
            )?;
            self.devices = visible
                .into_iter()
                .map(|properties| Device { properties, references: 0, sticky_error: None })
                .collect();
        }
        Ok(())
    }

    pub fn device(&mut self, ordinal: i32) -> Result<&mut Device> {
        Ok(self.devices.get_mut(ordinal as usize).ok_or(Status::INVALID_DEVICE)?)
    }

    pub fn device_of_context(&self, context: Handle) -> Result<usize> {
        let device = context.wrapping_sub(FIRST_CONTEXT);
        Ok((device < self.devices.len()).then_some(device).ok_or(Status::INVALID_CONTEXT)?)
    }

    /// Everything in the context goes with it, a sticky error included.
    pub fn destroy_context(&mut self, device: usize) {
        self.devices[device].sticky_error = None;
        self.memory.free_where(|home, _| home == device);
        self.streams.retain(|_, home| *home != device);
        self.modules.retain(|_, home| *home != device);
        self.functions.retain(|_, function| function.device != device);
    }

    pub fn free_memory(&self, device: usize) -> u64 {
        self.devices[device].properties.memory - self.memory.used(device)
    }

    pub fn new_handle(&mut self) -> Handle {
        self.last_handle += 16;
        self.last_handle
    }

    pub fn create_stream(&mut self, device: usize) -> Handle {
        let stream = self.new_handle();
        self.streams.insert(stream, device);
        stream
    }

    pub fn check_stream(&self, device: usize, stream: Handle) -> Result<()> {
        if DEFAULT_STREAMS.contains(&stream) {
            Ok(())
        } else {
            check_home(&self.streams, stream, device, "stream")
        }
    }

    pub fn destroy_stream(&mut self, device: usize, stream: Handle) -> Result<()> {
        check_home(&self.streams, stream, device, "stream")?;
        self.streams.remove(&stream);
        Ok(())
    }

    pub fn load_module(&mut self, device: usize, image: &Image) -> Result<Handle> {
        let parsed = image.parse_for(
            self.script.driver_version,
            self.devices[device].properties.compute_capability,
        )?;
        let module = self.new_handle();
        let mut globals = HashMap::new();
        for variable in parsed.variables.iter().filter(|variable| variable.space == Space::Global) {
            let size = variable.size.unwrap_or(0);
            let address = self.memory.allocate(device, Owner::Module(module), size)?;
            let (storage, range) = self.memory.locate(device, address, size)?;
            storage.overwrite(range)[..variable.initial.len()].copy_from_slice(&variable.initial);
            globals.insert(variable.name.as_str(), address);
        }
        let kernels = decode::kernels(&parsed, &globals).map_err(|reason| {
            self.memory.free_where(|_, owner| owner == Owner::Module(module));
            Status::INVALID_PTX.because(reason)
        })?;
        for kernel in kernels {
            let function = self.new_handle();
            self.functions.insert(function, Function { device, kernel, module });
        }
        self.modules.insert(module, device);
        self.counts.module_loads += 1;
        Ok(module)
    }

    pub fn unload_module(&mut self, device: usize, module: Handle) -> Result<()> {
        check_home(&self.modules, module, device, "module")?;
        self.modules.remove(&module);
        self.functions.retain(|_, function| function.module != module);
        self.memory.free_where(|_, owner| owner == Owner::Module(module));
        Ok(())
    }

    pub fn find_function(&self, device: usize, module: Handle, name: &str) -> Result<Handle> {
        check_home(&self.modules, module, device, "module")?;
        let found = self
            .functions
            .iter()
            .find(|(_, function)| function.module == module && function.kernel.name == name);
        Ok(*found.ok_or(Status::NOT_FOUND)?.0)
    }
}

fn check_home(
    homes: &HashMap<Handle, usize>,
    handle: Handle,
    device: usize,
    kind: &str,
) -> Result<()> {
    if homes.get(&handle) == Some(&device) {
        return Ok(());
    }
    Err(Status::INVALID_HANDLE.because(format!("the {kind} does not exist in the current context")))
}

fn environment(name: &str) -> Option<String> {
    std::env::var_os(name).map(|value| value.to_string_lossy().into_owned())
}
