"""Each parser of ours, with valid inputs to start from. It may refuse bytes, but never fail.

With atheris installed, `python -m support.parsers NAME -max_total_time=60` in tests/ fuzzes one.
"""

import gc
import inspect
import json
import sys
import tempfile
import warnings
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import gpuimg
from gpuimg._io.stored import record_in
from gpuimg._tools.batch.results import Results
from gpuimg._tools.jupyter import config, kernelspec
from gpuimg._tools.jupyter.errors import KernelError
from gpuimg._tools.jupyter.registry import Registry
from gpuimg._tools.jupyter.tags import parse_tag, tags_among
from gpuimg._tools.slurm.request import request_for

IMAGE = np.arange(6, dtype="u1").reshape(2, 3)
DIGEST = "sha256:" + "ab" * 32


def _text(data):
    return data.decode(errors="surrogateescape")


def _written(path, data):
    path.write_bytes(data)
    return path


def expression(data, _):
    assert gpuimg.evaluate(_text(data), a=IMAGE, b=2.5).shape == IMAGE.shape


def transform(data, _):
    gpuimg.affine_transform(IMAGE, transform=_text(data))


def device_name(data, _):
    with gpuimg.device(_text(data), strict=True) as device:
        assert device.name in gpuimg.available_device_names()


def version(data, _):
    tag = parse_tag(_text(data))
    assert parse_tag(str(tag)) == tag and "/" not in tag.file_name
    assert len(tags_among([str(tag)])) <= 1


def registry_manifest(data, _):
    address, _, body = data.partition(b"\n")
    registry = Registry(_text(address))
    with mock.patch.object(registry._client, "read", return_value=(body, None)):
        assert len(registry.offer_at(registry.reference or "1.0.0").digest) == len(DIGEST)


def batch_manifest(data, folder):
    _written(folder / "manifest.json", data)
    assert Results(folder).manifest()["format_version"] == 2


def kernel_spec(data, folder):
    _written(folder / "kernel.json", data)
    kernel = kernelspec.read_kernel(parse_tag("1.0.0"), folder)
    # The command reports the system's errors too.
    with pytest.raises((KernelError, OSError), match=r"is missing or was changed|too long"):
        kernel.launcher()


def kernel_config(data, folder):
    path = _written(folder / "kernel.toml", data)
    places = {"GPUIMG_KERNEL_SITE_CONFIG": str(path), "XDG_CONFIG_HOME": str(folder)}
    with mock.patch.dict("os.environ", places):
        config.load_config()


def site_file(data, folder):
    options = request_for(_written(folder / "site.toml", data), {}).options()
    assert not any("\n" in option for option in options)


def file_record(data, _):
    assert isinstance(record_in(_text(data)), dict)


_LAYER = {"mediaType": "application/vnd.sylabs.sif.layer.v1.sif", "digest": DIGEST, "size": 9}
_FILES = [{"name": "a", "status": "done"}]
_RUN = {"format_version": 1, "parameters": {}, "root": "/", "table": "t", "files": _FILES}
_PIN = {"format": 1, "launcher": "launch.sh", "digest": DIGEST, "store": "/s", "source": None}
EXAMPLES = {
    expression: [
        "c = sqrt(a * b) % 3\nc if 1 < a <= b else -a[uint8(a)]",
        "neighbour(a, -1, 0, 1)",
    ],
    transform: ["center scale=2 rotate_z=30 translate_x=-1e0 -center"],
    device_name: ["cpu", "opencl:0", "0", "GPU-3f2a91c4", "MIG-12345678"],
    version: ["v0.2.1", "gpuimg-1.0.0rc1.post2.dev3-napari", "latest"],
    registry_manifest: ["oras://localhost:9/lab/x:1.0\n" + json.dumps({"layers": [_LAYER]})],
    batch_manifest: [json.dumps(_RUN)],
    kernel_spec: [json.dumps({"metadata": {"gpuimg": _PIN}})],
    kernel_config: ['format = 1\nstore = "~/{user}"\nbind = ["/a"]\nmodules = ["b/1"]\nkey = "k"'],
    site_file: ['format = 1\npartition = "a"\ngpus = 2\ntime = "1:00:00"\nmodules = ["b/1"]'],
    file_record: ['{"gpuimg": {"format": 1, "axes": "zyx"}}'],
}


def is_accepted(parser, data, folder):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            parser(data, folder)
        except gpuimg.InternalError:
            raise
        except (gpuimg.GpuimgError, KernelError):
            return False
    return True


def _fuzz(name, *options):
    import atheris

    parser, reached = globals()[name], set()
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as folder:
        for index, example in enumerate(EXAMPLES[parser]):
            Path(corpus, str(index)).write_text(example)
            # Only the code that an example reaches guides the search; all of it would take minutes.
            sys.setprofile(lambda frame, *_: reached.add(frame.f_code.co_filename))
            is_accepted(parser, example.encode(), Path(folder))
            sys.setprofile(None)
        ours = {name for name in reached if name.startswith(gpuimg.__path__[0])}
        for function in filter(inspect.isfunction, gc.get_objects()):
            if function.__code__.co_filename in ours:
                atheris.instrument_func(function)
        atheris.Setup(
            [name, corpus, *options], lambda d: is_accepted(parser, d, Path(folder)) and None
        )
        atheris.Fuzz()


if __name__ == "__main__":
    gpuimg.select_device("cpu")
    dir(gpuimg)  # Imports every operation.
    _fuzz(*sys.argv[1:])
