//! Which images load on which driver and device, and what is refused as unknown.

use crate::gpu::*;
use crate::isolation::scripted;
use crate::nvrtc::Nvrtc;

const EMPTY: &str = r#"extern "C" __global__ void k() {}"#;

fn assert_load(
    driver: i32,
    capability: [u32; 2],
    image: impl FnOnce() -> Vec<u8>,
    expected: Outcome,
) {
    scripted(
        &format!(
            r#"{{"driver_version": {driver}, "devices": [{{"compute_capability": {capability:?}}}]}}"#
        ),
        || {
            use_device(0);
            assert_eq!(
                Module::load(&image()).and_then(|module| module.run("k", 1, 1, &[0])),
                expected
            );
        },
    );
}

#[test]
fn a_cubin_needs_its_architecture_and_a_driver_of_its_major_version() {
    let Some(nvrtc) = Nvrtc::find() else { return };
    let driver = 1000 * nvrtc.major_version();
    assert_load(driver, [8, 0], || nvrtc.cubin(EMPTY, 80), Ok(()));
    assert_load(driver, [8, 6], || nvrtc.cubin(EMPTY, 80), Ok(()));
    assert_load(driver, [8, 0], || nvrtc.cubin(EMPTY, 86), Err(NO_BINARY_FOR_GPU));
    assert_load(driver, [8, 7], || nvrtc.cubin(EMPTY, 87), Ok(()));
    assert_load(driver, [8, 9], || nvrtc.cubin(EMPTY, 87), Err(NO_BINARY_FOR_GPU));
    assert_load(driver, [8, 7], || nvrtc.cubin(EMPTY, 80), Err(NO_BINARY_FOR_GPU));
    assert_load(driver, [9, 0], || nvrtc.cubin(EMPTY, 80), Err(NO_BINARY_FOR_GPU));
    assert_load(driver - 1000 + 20, [8, 0], || nvrtc.cubin(EMPTY, 80), Err(INVALID_IMAGE));
    assert_load(
        driver,
        [8, 0],
        || nvrtc.compile(EMPTY, &["-arch=sm_80"], "CUBIN"),
        Err(INVALID_IMAGE),
    );
}

#[test]
fn ptx_from_nvrtc_runs_on_a_newer_device() {
    let Some(nvrtc) = Nvrtc::find() else { return };
    let image = || {
        nvrtc.compile(
            &format!("{EMPTY}\n{}", include_str!("kernels/correct.cu")),
            &["-arch=compute_80", "-lineinfo"],
            "PTX",
        )
    };
    assert_load(14000, [12, 0], image, Ok(()));
}

#[test]
fn ptx_must_not_be_newer_than_the_driver_or_the_device() {
    for (driver, newest, too_new) in
        [(10020, "6.5", "7.0"), (11040, "7.4", "7.8"), (12040, "8.4", "8.5"), (12090, "8.8", "9.0")]
    {
        assert_load(driver, [7, 0], || ptx(newest, 70, "ret;"), Ok(()));
        assert_load(driver, [7, 0], || ptx(too_new, 70, "ret;"), Err(UNSUPPORTED_PTX_VERSION));
    }
    assert_load(12040, [7, 0], || ptx("7.0", 75, "ret;"), Err(INVALID_PTX));
    assert_load(12040, [7, 0], || b"not an image".into(), Err(INVALID_IMAGE));
}

#[test]
fn whatever_is_unknown_is_refused_by_name() {
    for (code, message) in [
        ("frobnicate.b32 r, r;", "unknown instruction frobnicate"),
        ("add.wobbly.s32 r, r, r;", "unknown modifier .wobbly"),
        ("add.sat.u32 r, r, r;", "unknown modifier .sat"),
        ("add.f16 r, r, r;", "unknown type among .f16"),
        ("mul.rz.f64 r, r, r;", "directed rounding"),
        ("mov.u32 r, %clock;", "unknown name %clock"),
        ("bar.sync 0, 64;", "unknown kind of barrier"),
        ("add.s32 r, r;", "expected 3 operands"),
        (".strange 1;", "unknown directive .strange"),
    ] {
        scripted("{}", || {
            use_device(0);
            // It stands after `ret`, so only a check at load time can find it.
            assert_eq!(
                Module::load(&ptx("7.0", 80, &format!(".reg .b32 r; ret;\n{code}"))).err(),
                Some(INVALID_PTX)
            );
        })
        .is_one_line_with(&[message, code.trim_end_matches(';')]);
    }
}

#[test]
fn a_warp_shuffle_from_nvrtc_is_refused() {
    let Some(nvrtc) = Nvrtc::find() else { return };
    scripted(r#"{"driver_version": 13000}"#, || {
        use_device(0);
        let source =
            r#"extern "C" __global__ void swap(int *a) { *a = __shfl_xor_sync(~0u, *a, 1); }"#;
        assert_eq!(Module::load(&nvrtc.cubin(source, 80)).err(), Some(INVALID_PTX));
    })
    .is_one_line_with(&["kernel swap: unknown instruction shfl"]);
}
