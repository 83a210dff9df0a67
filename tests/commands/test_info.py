import json

from support import standin
from support.processes import run, run_code

import gpuimg
from gpuimg._tools.commands import main


def test_text_and_json_list_every_device(capsys):
    assert main(["info"]) == 0
    text = capsys.readouterr().out
    assert main(["info", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert [device["name"] for device in facts["devices"]] == gpuimg.available_device_names()
    assert all(device["name"] in text and device["driver"] in text for device in facts["devices"])
    assert f"CPU share: {facts['cpu']['threads']} of" in text
    assert (facts["version"], facts["format_version"]) == (gpuimg.__version__, 1)


def test_a_missing_backend_gets_its_reason_and_fix_even_in_strict_mode():
    job = {"CUDA_VISIBLE_DEVICES": "", "GPUIMG_DEVICE": "cuda", "GPUIMG_STRICT_DEVICE": 1}
    text = run("-m", "gpuimg", "info", env=standin.environment() | job).stdout
    assert 'CUDA: CUDA_VISIBLE_DEVICES="" does not grant an NVIDIA GPU.\n  Fix: ask the' in text
    assert "No device matches GPUIMG_DEVICE" in text


def test_cl_info_is_the_commands_text(capsys):
    main(["info"])
    assert capsys.readouterr().out == gpuimg.cl_info() + "\n"


def test_the_commands_start_without_loading_operations():
    code = """
        import sys
        from gpuimg._tools import commands
        from gpuimg._tools.jupyter import cli
        commands.main(["info"])
        print([name for name in sys.modules if name.startswith("gpuimg._operations")])
    """
    assert run_code(code, {"GPUIMG_DEVICE": "cpu"}).stdout.splitlines()[-1] == "[]"
