"""How the module behaves inside a process."""

import os
import platform
import re
import subprocess
import sys
import threading

import numpy as np
import pytest
from support import exercise, standin
from support.images import DTYPES
from support.processes import info, need, run, run_code

import gpuimg
from gpuimg import _core


def test_the_module_links_no_driver():
    linked = subprocess.check_output(["readelf", "-dW", "--dyn-syms", _core.__file__], text=True)
    assert "libc.so.6" in linked
    assert not re.findall(r"UND (?:cl|cu|nvrtc)[A-Z]\w*", linked)
    assert not re.findall(r"NEEDED.*(?:OpenCL|cuda|nvrtc|python)", linked)


def test_importing_and_the_cpu_touch_no_driver_and_no_heavy_module():
    code = """
        import sys
        gpuimg.select_device("cpu")
        gpuimg.threshold_otsu([1, 2])
        maps = open("/proc/self/maps").read()
        print([name for name in ("libcuda", "OpenCL", "nvrtc") if name in maps])
        print([name for name in ("scipy", "tifffile", "argparse") if name in sys.modules])
    """
    assert run_code(code, standin.environment()).stdout == "[]\n[]\n"


def test_the_stub_matches_the_module(tmp_path):
    need("mypy")
    assert (
        "Success"
        in run("-m", "mypy.stubtest", "gpuimg._core", env={"MYPY_CACHE_DIR": tmp_path}).stdout
    )


def test_other_threads_run_during_an_operation():
    image, ticks, stop = np.zeros((2000, 2000), np.float32), [], threading.Event()

    def tick():
        while not stop.wait(0.0005):
            ticks.append(None)

    # With this interval, the other thread runs only if the operation lets go of the interpreter.
    interval, thread = sys.getswitchinterval(), threading.Thread(target=tick)
    sys.setswitchinterval(1000)
    try:
        thread.start()
        ticks.clear()
        for _ in range(50):
            if not ticks:
                gpuimg.gaussian_blur(image, sigma_x=50)
        assert ticks
    finally:
        stop.set()
        thread.join()
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("level", ["avx2", "sse4.2", "baseline"])
def test_every_instruction_set_gives_the_same_bits(level):
    env = {"GPUIMG_SIMD": level, "GPUIMG_DEVICE": "cpu"}
    if run_code("print(gpuimg._core.cpu_share().simd)", env).stdout.strip() != level:
        pytest.skip(f"this {platform.machine()} processor has no {level}")
    output = run("-m", "support.exercise", ",".join(exercise.EXERCISES), *DTYPES, env=env).stdout
    assert exercise.digest(exercise.EXERCISES, DTYPES) in output


def test_the_number_of_threads_changes_no_bit():
    code = """
        import hashlib, threading
        from support.images import dark_blobs, script
        images = [*script(dark_blobs((1700, 1500), 900))]
        images.append(gpuimg.gaussian_blur(images[0].get().reshape(17, 300, 500), None, 1, 2, 3))
        print(hashlib.sha256(b"".join(image.get().tobytes() for image in images)).hexdigest())
    """
    outputs = [run_code(code, {"GPUIMG_DEVICE": "cpu", "GPUIMG_NUM_THREADS": n}) for n in (1, 2, 7)]
    assert len({done.stdout for done in outputs}) == 1


def test_threads_follow_the_jobs_share(no_opencl):
    cpu = info(no_opencl | {"SLURM_CPUS_PER_TASK": 1})["cpu"]
    assert (cpu["threads"], cpu["limited_by"]) == (1, "SLURM_CPUS_PER_TASK")
    code = f"""
        import os
        os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])
        print(gpuimg._core.cpu_share().threads)
    """
    assert run_code(code, {"SLURM_CPUS_PER_TASK": 64}).stdout == "1\n"


def test_after_a_fork_the_cpu_works_and_a_gpu_explains(no_opencl):
    code = """
        import os
        image, on_gpu = np.ones((2000, 2000), "u1"), gpuimg.push([1, 2])
        gpuimg.select_device("cpu")
        gpuimg.sum_of_all_pixels(image)
        if os.fork() == 0:
            try:
                gpuimg.sum_of_all_pixels(on_gpu)
            except gpuimg.DeviceError as error:
                print(gpuimg.sum_of_all_pixels(image), "spawn" in str(error))
        else:
            print(os.wait()[1], gpuimg.sum_of_all_pixels(on_gpu))
    """
    done = run_code(code, no_opencl | standin.environment() | {"GPUIMG_NUM_THREADS": 2})
    assert done.stdout == "4000000 True\n0 3.0\n"


@pytest.mark.parametrize(
    "call",
    [
        "gaussian_blur(image, None, 3, 3, 3)",
        "gaussian_blur(image, None, 3, 3, 3, dtype='uint8')",
        "threshold_otsu(image)",
        "connected_components_labeling_diamond(image)",
    ],
)
def test_the_cpu_needs_at_most_two_float_images_beside_the_result(call):
    code = f"""
        def kilobytes(name):
            return int(next(l for l in open("/proc/self/status") if l.startswith(name)).split()[1])
        image = np.ones((63, 511, 511), np.uint8)
        image.ravel()[::2] = 0
        before = kilobytes("VmRSS")
        result = gpuimg.{call}
        print((1024 * (kilobytes("VmHWM") - before) - result.nbytes) / (4 * image.size))
    """
    assert float(run_code(code, {"GPUIMG_DEVICE": "cpu"}).stdout) <= 2


def test_operations_are_imported_when_first_needed():
    code = """
        import sys, gpuimg
        print(any("_operations" in name for name in sys.modules))
        from gpuimg import *
        print(draw_mesh_between_touching_labels.__name__, range(1), hasattr(gpuimg, "nothing"))"""
    assert run_code(code).stdout.split() == [
        "False",
        "draw_mesh_between_touching_labels",
        "range(0,",
        "1)",
        "False",
    ]
