//! Module images: finding the PTX in one, and NVIDIA's rules for which driver and device load it.

use std::ffi::CStr;

use crate::error::{Result, Status};
use crate::ptx::{self, Module};

pub struct Image {
    text: String,
    is_cubin: bool,
}

impl Image {
    /// # Safety
    /// `start` points to a whole ELF file or to text that ends in a NUL.
    pub unsafe fn read(start: *const u8) -> Result<Self> {
        // SAFETY: text ends in a NUL by contract, and an ELF header holds one in its padding.
        let head = unsafe { CStr::from_ptr(start.cast()) }.to_bytes();
        if !head.starts_with(b"\x7fELF\x02\x01") {
            let text = str::from_utf8(head).ok().filter(|text| text.contains(".version"));
            let text = text.ok_or_else(|| {
                Status::INVALID_IMAGE.because("the image is neither a cubin nor PTX")
            })?;
            return Ok(Self { text: text.into(), is_cubin: false });
        }
        // SAFETY: the call has no length, so, like the real driver, this trusts the file's own
        // offsets; by contract the file is whole.
        let bytes =
            |offset, length| unsafe { std::slice::from_raw_parts(start.add(offset), length) };
        let section = elf_section(bytes, b".nv_debug_ptx_txt\0").ok_or_else(|| {
            Status::INVALID_IMAGE
                .because("the cubin holds no PTX to interpret: compile it with -lineinfo")
        })?;
        Ok(Self { text: String::from_utf8_lossy(section).replace('\0', "\n"), is_cubin: true })
    }

    pub fn parse_for(&self, driver_version: u32, capability: (u32, u32)) -> Result<Module> {
        let invalid = |reason| Status::INVALID_PTX.because(reason);
        let (version, target) = ptx::parse_header(&self.text).map_err(invalid)?;
        let driver = (driver_version / 1000, driver_version % 1000 / 10);
        // PTX 7 came with CUDA 11, and the major numbers have moved in step since.
        let toolkit_major = version.0 + 4;
        if self.is_cubin && toolkit_major > driver.0 {
            let reason = format!(
                "a cubin from CUDA {toolkit_major} on a driver for CUDA {}.{}",
                driver.0, driver.1
            );
            return Err(Status::INVALID_IMAGE.because(reason));
        }
        if !self.is_cubin && version > newest_ptx(driver) {
            let reason = format!(
                "PTX {}.{} on a driver for CUDA {}.{}",
                version.0, version.1, driver.0, driver.1
            );
            return Err(Status::UNSUPPORTED_PTX_VERSION.because(reason));
        }
        if target > capability || (self.is_cubin && !runs_on(target, capability)) {
            let status =
                if self.is_cubin { Status::NO_BINARY_FOR_GPU } else { Status::INVALID_PTX };
            let reason = format!(
                "code for sm_{}{} on an sm_{}{} device",
                target.0, target.1, capability.0, capability.1
            );
            return Err(status.because(reason));
        }
        ptx::parse(&self.text).map_err(invalid)
    }
}

/// Machine code runs within its major capability, but a Tegra shares none with another GPU.
fn runs_on(target: (u32, u32), capability: (u32, u32)) -> bool {
    const TEGRA: [(u32, u32); 7] = [(5, 3), (6, 2), (7, 2), (8, 7), (8, 8), (10, 1), (11, 0)];
    let meets_tegra = TEGRA.contains(&target) || TEGRA.contains(&capability);
    target == capability || (target.0 == capability.0 && !meets_tegra)
}

fn newest_ptx(driver: (u32, u32)) -> (u32, u32) {
    match driver {
        (..=9, minor) => (6, minor),
        (10, minor) => (6, minor + 3),
        // CUDA 12.6 brought no new PTX version.
        (12, minor @ 6..) => (8, minor - 1),
        (major, minor) => (major - 4, minor),
    }
}

/// A section of a 64-bit little-endian ELF file, read through `bytes(offset, length)`.
fn elf_section<'a>(bytes: impl Fn(usize, usize) -> &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    let field = |offset, length| {
        bytes(offset, length).iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte))
    };
    let (table, entry_size, count, names_index) =
        (field(0x28, 8), field(0x3a, 2), field(0x3c, 2), field(0x3e, 2));
    let header = |index: usize| table + index * entry_size;
    let contents = |index| bytes(field(header(index) + 0x18, 8), field(header(index) + 0x20, 8));
    let names = (names_index < count).then(|| contents(names_index))?;
    (0..count)
        .find(|&index| {
            names.get(field(header(index), 4)..).is_some_and(|rest| rest.starts_with(name))
        })
        .map(contents)
}
