"""Forks, threads, Ctrl-C and the end of the interpreter."""

import ast
import json
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import standin
from support.images import assert_same_bits, noise
from support.processes import on, run, run_code

import gpuimg

POOL = """
    import multiprocessing, sys
    import gpuimg, numpy as np

    def count(seed):
        try:
            return gpuimg.label(np.eye(seed)[::2]).max().item(), gpuimg.get_device().backend
        except gpuimg.DeviceError as error:
            return str(error)

    if __name__ == "__main__":
        if sys.argv[2] == "used":
            count(2)
        with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
            print(pool.map(count, [4, 6]))
"""


@pytest.mark.parametrize("start", ["fork imported", "fork used", "spawn used"])
def test_a_pool_works_or_says_why_not(device, start, tmp_path):
    (tmp_path / "pool.py").write_text(textwrap.dedent(POOL))
    printed = run(tmp_path / "pool.py", *start.split(), env=on(device)).stdout
    if start == "fork used" and device.backend != "cpu":
        assert printed.count("spawn") == 2
    else:
        assert printed == f"{[(2, device.backend), (3, device.backend)]}\n"


def test_a_fork_amid_other_threads_work_finds_no_lock_held():
    code = """
        import os, signal, threading
        small, large, stop = np.ones(9, "u1"), np.ones((1000, 1000), "u1"), threading.Event()
        def work():
            return (gpuimg.push(small) + 1).sum() + gpuimg.sum_of_all_pixels(large)
        def churn():
            while not stop.is_set():
                work()
        work()
        threads = [threading.Thread(target=churn) for _ in range(3)]
        [thread.start() for thread in threads]
        statuses = set()
        for _ in range(150):
            if os.fork() == 0:
                signal.alarm(60)
                os._exit(int(work() != 1_000_018))
            statuses.add(os.wait()[1])
        stop.set()
        print(statuses)
    """
    assert run_code(code, {"GPUIMG_DEVICE": "cpu", "GPUIMG_NUM_THREADS": 2}).stdout == "{0}\n"


def test_eight_threads_give_the_serial_results(device):
    side = 800 if device.backend == "cpu" else 40
    images = [gpuimg.push(noise((side + n, side), "uint16")) for n in range(4)] * 4

    def work(image):
        blurred = gpuimg.median_box(gpuimg.gaussian_blur(image, None, 1, 1), None, 1, 1)
        labels = gpuimg.label(gpuimg.threshold_otsu(blurred))
        return labels.get(), gpuimg.measure(labels, image, properties=["intensity_mean"])[
            "intensity_mean"
        ]

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(work, images))
    for alone, parallel in zip([work(image) for image in images[:4]] * 4, together, strict=True):
        assert_same_bits(parallel[0], alone[0])
        np.testing.assert_array_equal(parallel[1], alone[1])


# Each would run for hours, so a test passes only if the call stops early.
ENDLESS = [
    "median_sphere(noise((64, 512, 512)), None, 60, 60, 60)",
    "mode_box(noise((64, 512, 512)), None, 60, 60, 60)",
    "variance_sphere(noise((64, 2048, 512)), None, 300, 300, 300)",
    "convolve(noise((3000, 3000)), noise((2999, 2999)))",
    "gaussian_blur(noise((1, 2**26)), None, 10**6)",
]
INTERRUPTED = """
    import os, signal, threading
    def noise(shape):
        return np.random.default_rng(0).random(shape, np.float32)
    def interrupt_soon(function):
        def call(*arguments):
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
            try:
                function(*arguments)
            except KeyboardInterrupt:
                print("stopped", gpuimg.sum_of_all_pixels(np.ones((1000, 1000), "u1")))
        return call
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.alarm(120)
"""


@pytest.mark.parametrize("call", ENDLESS, ids=lambda call: call.split("(")[0])
def test_ctrl_c_stops_the_cpu(call):
    code = textwrap.dedent(INTERRUPTED) + "interrupt_soon(gpuimg.{})({}".format(*call.split("(", 1))
    assert run_code(code, {"GPUIMG_DEVICE": "cpu"}).stdout == "stopped 1000000\n"


def test_ctrl_c_ends_the_wait_for_a_gpu(no_opencl):
    still_busy = {call: {"code": 600} for call in ("cuStreamQuery", "cuEventQuery")}
    code = textwrap.dedent(INTERRUPTED) + textwrap.dedent("""
        image = gpuimg.create(9)
        gpuimg.select_device("cpu")
        interrupt_soon(image.get)()
    """)
    env = no_opencl | standin.environment(failures=still_busy)
    assert run_code(code, env).stdout == "stopped 1000000\n"


def test_the_interpreter_exits_cleanly_with_live_arrays_and_a_busy_thread(device):
    code = """
        import atexit, threading, time
        kept = gpuimg.push(np.ones((20, 20)))
        cycle = [gpuimg.gaussian_blur(kept, None, 1, 1), np.asarray(kept)]
        cycle.append(cycle)
        atexit.register(lambda: print(kept.sum()))
        def churn():
            while True:
                (kept + 1).get()
        (kept + 1).sum()
        threading.Thread(target=churn, daemon=True).start()
        time.sleep(0.05)
    """
    done = run_code(code, on(device))
    assert (json.loads(done.stdout), done.stderr) == (400, "")


@pytest.fixture
def interruptions(monkeypatch):
    """Fails every other parse, as early Python 3.11 does when another thread parses meanwhile."""
    parse, calls = ast.parse, []

    def interrupted(*arguments, **keywords):
        calls.append(arguments)
        if len(calls) % 2:
            raise SystemError("AST constructor recursion depth mismatch (before=117, after=128)")
        return parse(*arguments, **keywords)

    monkeypatch.setattr(ast, "parse", interrupted)
    return calls


def test_a_formula_survives_another_thread_in_the_parser(interruptions):
    assert gpuimg.evaluate("interrupted + 2", interrupted=np.ones((2, 2))).sum() == 12
    assert len(interruptions) >= 2


def test_a_npy_header_survives_another_thread_in_the_parser(interruptions, tmp_path):
    np.save(tmp_path / "eye.npy", np.eye(3, dtype="u1"))
    assert gpuimg.imread(tmp_path / "eye.npy").sum() == 3
    assert len(interruptions) >= 2
