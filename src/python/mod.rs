//! `gpuimg._core`, the private extension module. `python/gpuimg/_core/` describes it.

mod activity;
mod call;
mod components;
mod custom;
mod device;
mod dlpack;
mod encoding;
mod exchange;
mod filter;
mod fourier;
mod fused;
mod histogram;
mod host_array;
mod image;
mod layout;
mod map;
mod project;
mod regions;
mod resample;
mod segment;

use pyo3::prelude::*;

/// Each family of algorithms is a submodule, which `import` finds only in `sys.modules`.
macro_rules! add_families {
    ($core:ident: $($name:ident),+) => {$(
        let family = pyo3::wrap_pymodule!($name::$name)($core.py());
        $core.add(stringify!($name), &family)?;
        let modules = $core.py().import("sys")?.getattr("modules")?;
        let name = concat!("gpuimg._core.", stringify!($name));
        family.setattr($core.py(), "__name__", name)?;
        modules.set_item(name, family)?;
    )+};
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // Levels are not cached, so that `logging` may be configured after the import.
    let logger = pyo3_log::Logger::new(module.py(), pyo3_log::Caching::Loggers)?;
    // This fails only if the module is initialised again, when the first logger still serves.
    let _ = logger.install();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("built_revision", option_env!("GPUIMG_REVISION"))?;
    module.add_class::<image::PyImage>()?;
    module.add_function(wrap_pyfunction!(image::set_waiting, module)?)?;
    device::add_items(module)?;
    add_families!(module: activity, components, custom, encoding, exchange, filter, fourier, fused, histogram, layout, map, project, regions, resample, segment);
    Ok(())
}
