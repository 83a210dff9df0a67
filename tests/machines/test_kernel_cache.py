from concurrent.futures import ThreadPoolExecutor

import pytest
from support.processes import on, run_code

WORK = """
    import logging
    logging.basicConfig(level=logging.DEBUG)
    print(gpuimg.subtract_image_from_scalar(np.ones({}, "u1"), scalar=3).get().sum())
"""


@pytest.fixture
def machine(gpu, tmp_path):
    return on(gpu) | {"GPUIMG_CACHE_DIR": tmp_path / "cache"}


def compiles(machine, length=5):
    done = run_code(WORK.format(length), machine)
    assert float(done.stdout) == 2 * length
    return "compiling exponentials.h + map.cl" in done.stderr


def entries(machine):
    return [path for path in machine["GPUIMG_CACHE_DIR"].rglob("*") if path.is_file()]


def test_the_next_process_compiles_nothing_even_for_another_size(machine):
    assert compiles(machine)
    assert not compiles(machine, length=999)


def test_a_damaged_entry_is_replaced(machine):
    compiles(machine)
    (entry,) = entries(machine)
    whole = entry.read_bytes()
    for damaged in (b"", whole[: len(whole) // 2], whole[:-1] + bytes([whole[-1] ^ 1])):
        entry.write_bytes(damaged)
        assert compiles(machine)
    assert not compiles(machine)


def test_many_processes_share_the_cache(machine):
    with ThreadPoolExecutor(6) as pool:
        assert any(list(pool.map(compiles, [machine] * 6)))
    assert len(entries(machine)) == 1
    assert not compiles(machine)


def test_no_usable_folder_is_harmless(machine):
    machine["GPUIMG_CACHE_DIR"].write_text("a file, so not even root can write below it")
    assert compiles(machine)
    assert compiles(machine | dict.fromkeys(["GPUIMG_CACHE_DIR", "XDG_CACHE_HOME", "HOME"]))


def test_a_full_cache_is_harmless(machine):
    code = """
        import resource
        resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))
        print(gpuimg.subtract_image_from_scalar([1], scalar=3).get())
    """
    if machine["GPUIMG_DEVICE"].startswith("opencl"):
        pytest.skip("an OpenCL driver's own files would meet the limit too")
    assert run_code(code, machine).stdout == "[2.]\n"
    assert entries(machine) == []


def test_compiling_leaves_the_locale_alone(machine):
    code = """
        import locale
        before = locale.setlocale(locale.LC_ALL)
        gpuimg.subtract_image_from_scalar([1]).get()
        print(before == locale.setlocale(locale.LC_ALL), locale.nl_langinfo(locale.CODESET))
    """
    assert run_code(code, machine | {"LC_ALL": "C.UTF-8"}).stdout == "True UTF-8\n"
