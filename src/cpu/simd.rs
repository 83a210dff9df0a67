//! The instruction set in use. The wheel itself needs only the baseline processor.

use std::sync::LazyLock;

use fearless_simd::{Level, Simd, SimdBase};

/// Compiles `$body` once per instruction set and runs the best. Whatever it calls must be
/// `#[inline(always)]` to benefit.
macro_rules! vectorized {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::cpu::simd::level(), $simd => $body)
    };
}

static CHOSEN: LazyLock<(&str, Level)> = LazyLock::new(|| {
    let supported = supported();
    let wanted = std::env::var("GPUIMG_SIMD").unwrap_or_default();
    *supported.iter().find(|(name, _)| *name == wanted).unwrap_or(&supported[0])
});

pub fn level() -> Level {
    CHOSEN.1
}

pub fn name() -> &'static str {
    CHOSEN.0
}

/// Best first.
fn supported() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        ("avx512", best.as_avx512().map(Simd::level)),
        ("avx2", best.as_avx2().map(Simd::level)),
        ("sse4.2", best.as_sse4_2().map(Simd::level)),
    ];
    #[cfg(target_arch = "aarch64")]
    let levels = [("neon", best.as_neon().map(Simd::level))];
    let found = levels.into_iter().filter_map(|(name, level)| Some((name, level?)));
    found.chain([("baseline", Level::baseline())]).collect()
}

/// AVX-512 has 32, where the narrower sets of x86 have 16.
#[inline(always)]
pub fn has_many_registers<S: Simd>(_: S) -> bool {
    S::f32s::LEN == 16
}

/// Asks for a cache line ahead of its use, into L2. Any address is harmless.
#[inline(always)]
pub fn prefetch(address: usize) {
    prefetch_with::<2>(address);
}

/// The same into L1, for a line that is needed very soon.
#[inline(always)]
pub fn prefetch_near(address: usize) {
    prefetch_with::<3>(address);
}

#[inline(always)]
fn prefetch_with<const LOCALITY: i32>(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<LOCALITY>(std::ptr::without_provenance(address));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// An image of fewer pixels is likely to be in the cache, where prefetching only costs time.
pub const PREFETCHED_PIXELS: usize = 1 << 17;

/// Four of the widest vectors.
pub const BLOCK_BYTES: usize = 256;

/// A length in whole blocks, so that no loop has a tail.
pub fn padded<T>(length: usize) -> usize {
    length.next_multiple_of(BLOCK_BYTES / size_of::<T>())
}

/// # Safety
/// A whole vector must be readable at `from`.
#[inline(always)]
pub unsafe fn load<S: Simd, V: SimdBase<S>>(simd: S, from: *const V::Element) -> V {
    // SAFETY: the caller's promise.
    unsafe {
        std::hint::assert_unchecked(!from.is_null());
        V::from_slice(simd, std::slice::from_raw_parts(from, V::LEN))
    }
}

/// # Safety
/// Four whole vectors must be readable at `from`.
#[inline(always)]
pub unsafe fn load_four<S: Simd, V: SimdBase<S>>(simd: S, from: *const V::Element) -> [V; 4] {
    // SAFETY: the caller's promise.
    unsafe {
        let (second, third, fourth) =
            (from.add(V::LEN), from.add(2 * V::LEN), from.add(3 * V::LEN));
        [load(simd, from), load(simd, second), load(simd, third), load(simd, fourth)]
    }
}

#[inline(always)]
pub fn store_all<S: Simd, V: SimdBase<S>>(vectors: &[V], target: &mut [V::Element]) {
    for (vector, part) in vectors.iter().zip(target.chunks_exact_mut(V::LEN)) {
        vector.store_slice(part);
    }
}

/// Copies the `N` values from each of the places. It is kept apart from vectorised code, because a
/// gather instruction is slower than single loads on many processors.
///
/// # Safety
/// Those values must lie within `source`.
#[inline(never)]
pub unsafe fn pick<T: Copy, const N: usize>(source: &[T], places: &[u32], picked: &mut [[T; N]]) {
    // SAFETY: the caller's promise.
    let at = |place: u32| unsafe { source.as_ptr().add(place as usize).cast::<[T; N]>().read() };
    let ((blocks, rest), picked) = (places.as_chunks::<8>(), &mut picked[..places.len()]);
    let (whole, last) = picked.as_chunks_mut::<8>();
    for (values, places) in whole.iter_mut().zip(blocks) {
        values.iter_mut().zip(places).for_each(|(value, &place)| *value = at(place));
    }
    last.iter_mut().zip(rest).for_each(|(value, &place)| *value = at(place));
}

/// Asks for the bytes that lie this far after some others.
#[inline(always)]
pub fn prefetch_after<T>(values: &[T], distance: usize) {
    let first = values.as_ptr().addr().wrapping_add(distance);
    (0..size_of_val(values)).step_by(64).for_each(|byte| prefetch(first.wrapping_add(byte)));
}
