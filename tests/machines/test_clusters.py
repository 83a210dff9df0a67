"""The nodes of real clusters, played by the stand-in CUDA driver and by PoCL in disguise."""

import shutil

import pytest
from support import standin
from support.processes import info, run, run_code

from gpuimg import _core

COUNT = """
    from support.images import dark_blobs, script
    device = gpuimg.select_device({!r})
    print(device.selector, device.name, gpuimg.maximum_of_all_pixels(script(dark_blobs())[3]))
"""
UUIDS = [f"GPU-{digit * 8}-0000-0000-0000-000000000000" for digit in "abcd"]
MIG = "MIG-12345678-0000-0000-0000-000000000000"
A100S = [{"name": "NVIDIA A100-SXM4-40GB", "memory": 40 << 30, "uuid": uuid} for uuid in UUIDS]
K80 = {"name": "Tesla K80", "compute_capability": [3, 7]}
V100 = {"name": "Tesla V100-SXM2-32GB", "compute_capability": [7, 0]}
OPENCL_V100, OPENCL_MI50, OPENCL_INTEL = f"{V100['name']},10de,0", "gfx906,1002,0", "UHD,8086,1"


@pytest.fixture
def four_a100s(no_opencl):
    return no_opencl | standin.environment(devices=A100S, driver_version=11040)


def gpus(facts, key):
    return [device[key] for device in facts["devices"] if device["backend"] != "cpu"]


def problem(facts, backend):
    return " ".join(
        f"{p['reason']} {p['fix']}" for p in facts["problems"] if p["backend"] == backend
    )


def test_four_a100s(four_a100s):
    done = run_code(COUNT.format("a100"), four_a100s)
    assert (done.stdout, done.stderr) == ("cuda:0 NVIDIA A100-SXM4-40GB 62.0\n", "")
    code = f"""
        for name in ["cuda:1", 2, {UUIDS[3]!r}, "bbbbbbbb", "GPU-CCCC"]:
            print(gpuimg.select_device(name, strict=True).uuid[4], end="")
        last = gpuimg.select_device("A100", device_index=3)
        print(last.uuid[4], last.memory >> 30)
        images = [gpuimg.array([1, 2, index], device=f"cuda:{{index}}") for index in range(4)]
        print([gpuimg.sum_of_all_pixels(image.to("cuda:1")) for image in images])
    """
    assert run_code(code, four_a100s).stdout == "bcdbcd 40\n[3, 4, 5, 6]\n"


@pytest.mark.parametrize(
    ("visible", "granted"),
    [
        ("2", [2]),
        ("3,1", [3, 1]),
        (UUIDS[1], [1]),
        ("", []),
        ("-1", []),
        ("NoDevFiles", []),
        ("7", []),
    ],
)
def test_only_granted_gpus_are_offered(four_a100s, visible, granted):
    facts = info(four_a100s | {"CUDA_VISIBLE_DEVICES": visible})
    assert gpus(facts, "uuid") == [UUIDS[index] for index in granted]
    assert facts["default_device"] == ("cuda:0" if granted else "cpu")
    assert granted or f'CUDA_VISIBLE_DEVICES="{visible}"' in problem(facts, "cuda")


def test_a_mig_instance(no_opencl):
    node = standin.environment(devices=[A100S[0], A100S[1] | {"mig_uuid": MIG}])
    facts = info(no_opencl | node | {"CUDA_VISIBLE_DEVICES": MIG, "GPUIMG_DEVICE": MIG})
    assert (gpus(facts, "uuid"), facts["default_device"]) == ([MIG], "cuda:0")


def test_a_slurm_job_without_a_gpu_takes_none(four_a100s, opencl_gpus):
    job = four_a100s | opencl_gpus(OPENCL_V100) | {"SLURM_JOB_ID": 7}
    facts = info(job)
    assert gpus(facts, "name") == []
    assert "--gres" in problem(facts, "cuda")
    assert len(gpus(info(job | {"SLURM_JOB_GPUS": "0,1,2,3"}), "name")) == 5


def test_a_k80_on_driver_470(no_opencl):
    node = no_opencl | standin.environment(devices=[K80], driver_version=11040)
    assert run_code(COUNT.format("K80"), node).stdout == "cuda:0 Tesla K80 62.0\n"
    assert gpus(info(node), "driver") == ["CUDA 11.4, NVRTC 11.8 for sm_37"]


def test_a_gpu_newer_than_nvrtc_gets_ptx(no_opencl):
    card = {"name": "B200", "compute_capability": [10, 0]}
    node = no_opencl | standin.environment(devices=[card], driver_version=13000)
    assert run_code(COUNT.format(None), node).stdout == "cuda:0 B200 62.0\n"
    assert gpus(info(node), "driver") == ["CUDA 13.0, NVRTC 11.8 for compute_90"]


@pytest.mark.parametrize(
    ("capability", "target"),
    [([8, 8], "compute_86"), ([8, 7], "sm_87"), ([7, 3], "sm_70")],
)
def test_only_a_tegra_gets_code_for_a_tegra(no_opencl, capability, target):
    """The last card is made up, as NVRTC 11.8 knows every real one that follows a Tegra."""
    node = no_opencl | standin.environment(devices=[{"compute_capability": capability}])
    done = run_code("print(gpuimg.push([1]) + 1, gpuimg.get_device().driver)", node)
    assert (done.stdout, done.stderr) == (f"[2.] CUDA 12.4, NVRTC 11.8 for {target}\n", "")


@pytest.mark.parametrize(("refusals", "target"), [(1, "sm_80"), (2, "compute_86"), (3, None)])
def test_refused_code_is_compiled_another_way(no_opencl, tmp_path, refusals, target):
    card, refusing = {"compute_capability": [8, 6]}, {"code": 209, "times": refusals}
    node = standin.environment(devices=[card], failures={"cuModuleLoadData": refusing})
    code = """
        try:
            print(gpuimg.array(np.uint8([1])) + 1, gpuimg.array(np.uint8([1])) * 3)
        except gpuimg.DeviceError as error:
            print(error)
    """
    done = run_code(code, no_opencl | node | {"GPUIMG_CACHE_DIR": tmp_path})
    if target:
        assert done.stdout == "[2.] [3.]\n"
        (notice,) = done.stderr.splitlines()
        assert notice.startswith(f"using NVRTC 11.8 for {target}, not NVRTC 11.8 for sm_86")
    else:
        assert "error 209" in done.stdout


@pytest.mark.parametrize("name", [None, "V100"])
def test_a_v100_on_driver_440_works_through_opencl(opencl_gpus, name):
    node = opencl_gpus(OPENCL_V100) | standin.environment(devices=[V100], driver_version=10020)
    done = run_code(COUNT.format(name), node)
    assert done.stdout == f"opencl:0 {V100['name']} 62.0\n"
    assert "through OpenCL, because the driver of Tesla V100" in done.stderr
    assert "CUDA 10.2" in done.stderr


def test_without_nvrtc_the_hint_names_the_extra(four_a100s, tmp_path):
    (tmp_path / "libnvrtc.so.12").write_text("not a library")
    done = run_code(COUNT.format(None), four_a100s | {"GPUIMG_NVRTC_PATH": tmp_path})
    assert done.stdout.startswith("cpu ")
    assert "pip install 'gpuimg[cuda]'" in done.stderr


@pytest.mark.parametrize(("variable", "folder"), [("CUDA_HOME", "lib64"), ("CONDA_PREFIX", "lib")])
def test_nvrtc_is_found_in_a_toolkit(four_a100s, tmp_path, variable, folder):
    import nvidia.cuda_nvrtc

    (tmp_path / folder).symlink_to(f"{nvidia.cuda_nvrtc.__path__[0]}/lib")
    # The core on its own knows no Python environment, so it cannot see the wheel's copy.
    code = (
        "import importlib.util as u, sys\n"
        "spec = u.spec_from_file_location('_core', sys.argv[1])\n"
        "spec.loader.exec_module(core := u.module_from_spec(spec))\n"
        "print(core.best_device().backend)"
    )
    done = run("-c", code, _core.__file__, env=four_a100s | {variable: tmp_path})
    assert done.stdout == "cuda\n"


def test_the_order_of_preference(opencl_gpus):
    facts = info(opencl_gpus(OPENCL_INTEL, OPENCL_MI50) | standin.environment(devices=[V100]))
    assert [device["name"] for device in facts["devices"][:3]] == [V100["name"], "gfx906", "UHD"]
    assert facts["devices"][3]["backend"] == "cpu"


@pytest.mark.parametrize(
    ("grant", "names"),
    [
        ({}, ["gfx906", V100["name"]]),
        ({"ROCR_VISIBLE_DEVICES": ""}, [V100["name"]]),
        ({"CUDA_VISIBLE_DEVICES": ""}, ["gfx906"]),
        ({"SLURM_JOB_ID": 7, "SLURM_JOB_GPUS": 0, "ROCR_VISIBLE_DEVICES": 0}, ["gfx906"]),
        ({"SLURM_JOB_ID": 7, "SLURM_JOB_GPUS": 1, "CUDA_VISIBLE_DEVICES": 0}, [V100["name"]]),
    ],
)
def test_a_node_with_two_vendors(opencl_gpus, grant, names):
    no_cuda = standin.environment(devices=[])
    assert gpus(info(opencl_gpus(OPENCL_MI50, OPENCL_V100) | no_cuda | grant), "name") == names


def test_an_opencl_driver_that_ignores_the_grant_is_not_trusted(opencl_gpus):
    node = opencl_gpus(OPENCL_V100, OPENCL_V100) | standin.environment(devices=[])
    by_uuid = info(node | {"CUDA_VISIBLE_DEVICES": "GPU-a1a1a1a1"})
    assert [uuid[:12] for uuid in gpus(by_uuid, "uuid")] == ["GPU-a1a1a1a1"]
    assert gpus(info(node | {"CUDA_VISIBLE_DEVICES": "1"}), "uuid") == []


@pytest.mark.parametrize(
    ("code", "cause"),
    [(34, "libcuda.so is a toolkit's stub"), (100, "does not find"), (803, "803"), (987, "987")],
)
def test_a_driver_that_does_not_start_is_explained(no_opencl, code, cause):
    facts = info(no_opencl | standin.environment(failures={"cuInit": {"code": code}}))
    assert facts["default_device"] == "cpu"
    assert cause in problem(facts, "cuda")


def test_a_stub_on_the_library_path_does_not_displace_the_driver_for_others(no_opencl, tmp_path):
    stubs, driver = tmp_path / "stubs", tmp_path / "driver"
    stubs.mkdir()
    driver.mkdir()
    machine = standin.environment(failures={"cuInit": {"code": 34}})
    shutil.copy(standin.LIBRARY, stubs / "libcuda.so")
    shutil.copy(standin.LIBRARY, driver / "libcuda.so.1")
    code = f"""
        import ctypes
        gpuimg.get_device()
        print(ctypes.CDLL("libcuda.so.1")._handle == ctypes.CDLL("{driver}/libcuda.so.1")._handle)
    """
    done = run_code(code, no_opencl | machine | {"LD_LIBRARY_PATH": f"{stubs}:{driver}"})
    assert done.stdout == "True\n"
    assert f"{stubs}/libcuda.so is a toolkit's stub" in done.stderr


def test_a_loader_with_no_driver_is_explained(opencl_gpus, no_opencl):
    assert "finds no driver" in problem(info(no_opencl), "opencl")


def test_a_broken_loader_is_explained(tmp_path):
    (tmp_path / "libOpenCL.so.1").write_text("not a library")
    facts = info({"LD_LIBRARY_PATH": tmp_path})
    assert "no OpenCL loader" in problem(facts, "opencl")
    assert str(tmp_path) in problem(facts, "opencl")


def test_a_lost_device_raises_and_the_cpu_goes_on(no_opencl):
    node = standin.environment(failures={"cuLaunchKernel": {"after": 1, "code": 719}})
    code = """
        try:
            gpuimg.threshold_otsu([1, 2])
        except gpuimg.DeviceError as error:
            print("error 719" in str(error))
        gpuimg.select_device("cpu")
        print(gpuimg.threshold_otsu([1, 2]))
    """
    assert run_code(code, no_opencl | node).stdout == "True\n[0 1]\n"


def test_pooled_memory_is_given_up_before_an_allocation_fails(no_opencl):
    code = """
        gpuimg.create(20 << 20, "uint8")
        kept = gpuimg.create(99 << 20, "uint8")
        try:
            gpuimg.create(50_000_000, "uint8")
        except MemoryError as error:
            print(error)
    """
    done = run_code(code, no_opencl | standin.environment(devices=[{"memory": 100 << 20}]))
    assert (
        "cannot allocate 50.0 MB on Stand-in CUDA device (simulated) (1.0 MB are free)"
        in done.stdout
    )
