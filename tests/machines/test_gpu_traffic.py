"""Memory traffic on the stand-in CUDA driver, and occupancy from ptxas. Counts, and never times.

`pytest -s tests/machines/test_gpu_traffic.py` prints the figures of docs/performance.md.
"""

import json
import re

import numpy as np
import pytest
from support import nvrtc, standin
from support.processes import run_code

import gpuimg

pytestmark = pytest.mark.kernels

COUNTS = """launches synchronisations allocations module_loads global_sectors wide_sectors
global_atomics shared_requests bank_conflicts"""
BASIC = ["area", "centroid", "bbox", "intensity_mean", "intensity_std", "intensity_max"]

# The call, then the most traffic, launches and waits.
CASES = {
    "arithmetic": ("a + b", 1.05, 1, 0),
    "evaluate": ("gpuimg.evaluate('sqrt(a * a + b) / (a + 2)', a=a, b=b)", 1.05, 1, 0),
    "Gaussian 2D, σ=1": ("gpuimg.gaussian_blur(a, None, 1, 1)", 1.6, 1, 0),
    "Gaussian 2D, σ=2": ("gpuimg.gaussian_blur(a, None, 2, 2)", 1.6, 1, 0),
    "median 3×3": ("gpuimg.median_box(a, None, 1, 1, 0)", 1.6, 1, 0),
    "maximum 7×7": ("gpuimg.maximum_box(a, None, 3, 3, 0)", 1.6, 1, 0),
    "mean 7×7": ("gpuimg.mean_box(a, None, 3, 3, 0)", 1.6, 1, 0),
    "variance 3×3": ("gpuimg.variance_box(a, None, 1, 1, 0)", 1.6, 1, 0),
    "Gaussian 3D, σ=2": ("gpuimg.gaussian_blur(stack, None, 2, 2, 2)", 3, 2, 0),
    "Otsu": ("gpuimg.threshold_otsu(a)", 2.7, 4, 0),
    "labelling 2D": ("gpuimg.label(mask)", 6, 8, 0),
    "labelling 3D": ("gpuimg.label(solid)", 6, 8, 0),
    "measure": (f"gpuimg.measure(labels, a, properties={BASIC})", 2.5, 8, 2),
}


def images_for(call):
    """Large enough for whole tiles and groups, with a fifth of the plane in nuclei."""
    with gpuimg.device("cpu"):
        plane, stack = gpuimg.sample_nuclei((256, 512), 80), gpuimg.sample_nuclei((64, 64, 128), 60)
        images = {"a": plane.astype("f4"), "b": plane.astype("f4"), "stack": stack.astype("f4")}
        images |= {"mask": gpuimg.threshold_otsu(plane), "solid": gpuimg.threshold_otsu(stack)}
        images["labels"] = gpuimg.label(images["mask"])
    named = set(re.findall(r"\w+", call)) & images.keys()
    return {name: gpuimg.array(images[name], device="cuda") for name in named}


@pytest.mark.parametrize("name", CASES)
def test_traffic_launches_and_waits(name):
    standin.count("launches")
    (call, most_traffic, most_launches, most_waits), images = (
        CASES[name],
        images_for(CASES[name][0]),
    )
    eval(call, {"gpuimg": gpuimg}, images)
    before = {count: standin.count(count) for count in COUNTS.split()}
    with standin.tracing():
        result = eval(call, {"gpuimg": gpuimg}, images)
    cost = {count: standin.count(count) - earlier for count, earlier in before.items()}
    least = sum(image.nbytes for image in images.values()) + getattr(result, "nbytes", 0)
    traffic = 32 * cost["global_sectors"] / least
    atomics = cost["global_atomics"] / next(iter(images.values())).size
    conflicts = cost["bank_conflicts"] / max(cost["shared_requests"], 1)
    print(
        f"\n| {name} | {traffic:.2f}× | {cost['launches']} | {cost['synchronisations']} |", end=""
    )
    print(f" {conflicts:.2f} | {1000 * atomics:.1f} |")
    assert 1 <= traffic <= most_traffic
    assert cost["launches"] <= most_launches and cost["synchronisations"] <= most_waits
    assert cost["allocations"] == cost["module_loads"] == 0
    assert atomics < (0.1 if "labelling" in name else 0.05)
    assert conflicts < (1.2 if name == "Otsu" else 0.5)
    if most_traffic == 1.05:
        assert cost["wide_sectors"] == cost["global_sectors"]


# Registers and bytes of shared memory in a multiprocessor, and the bytes that each group costs.
MULTIPROCESSORS = {
    "sm_37": (131072, 112 << 10, 0),
    "sm_70": (65536, 96 << 10, 0),
    "sm_80": (65536, 164 << 10, 1024),
    "sm_90": (65536, 228 << 10, 1024),
}


@pytest.mark.parametrize(
    "architecture",
    # The V100 has the least shared memory.
    [
        name if name == "sm_70" else pytest.param(name, marks=pytest.mark.slow)
        for name in MULTIPROCESSORS
    ],
)
def test_those_kernels_reach_half_occupancy(architecture):
    code = f"""
        import json, logging
        sources, logger = set(), logging.getLogger("gpuimg.source")
        logger.setLevel(logging.DEBUG)
        logger.addFilter(lambda record: sources.add(record.getMessage()))
        a = b = gpuimg.array(np.ones((16, 32), "f4"))
        stack, mask, labels = gpuimg.create((2, 2, 2)), a.astype("u1"), a.astype("u4")
        solid = mask
        for call in {[case[0] for case in CASES.values()]}:
            eval(call)
        print(json.dumps(sorted(sources)))
    """
    sources = json.loads(run_code(code, standin.environment() | {"GPUIMG_DEVICE": "cuda"}).stdout)
    registers, shared, reserved = MULTIPROCESSORS[architecture]
    occupancy = {}
    for report in (nvrtc.ptxas_report(source, architecture) for source in sources):
        pattern = r"function '(\w+)'.*?Used (\d+) registers(?:, (\d+) bytes smem)?"
        for kernel, used, local in re.findall(pattern, report, re.S):
            by_registers = registers // (256 * 8 * int(np.ceil(int(used) / 8)))
            by_memory = shared // max(256 * int(np.ceil(int(local or 0) / 256)) + reserved, 1)
            share = min(by_registers, by_memory, 8) / 8
            occupancy[kernel] = min(share, occupancy.get(kernel, 1))
    print(f"\n{architecture}", occupancy)
    assert {"map", "filter_plane", "filter_axis", "paint_labels", "find_runs"} <= occupancy.keys()
    assert {kernel: share for kernel, share in occupancy.items() if share < 0.5} == {}
