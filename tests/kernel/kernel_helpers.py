"""A user's account with a stand-in runtime, and images for that runtime."""

import base64
import hashlib
import json
import os
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from gpuimg._tools.jupyter import cli

COMMAND = [sys.executable, "-m", "gpuimg._tools.jupyter"]
HOSTILE = "a b,\"c\" 'd' $(touch pwned) `touch pwned`;{prefix}:$HOME"


def image_bytes(version="1.2.3", variant="", seed=0, size=20_000, image_format=1):
    report = json.dumps({"format": image_format, "version": version, "variant": variant})
    return report.encode() + b"\n" + random.Random(seed).randbytes(size)


def digest_of(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def put_image(folder, tag="1.2.3", data=None):
    """Put an image and its checksum in a folder, as `publish` would."""
    version, _, variant = tag.partition("-")
    data = image_bytes(version, variant) if data is None else data
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"gpuimg-{tag}.sif"
    path.write_bytes(data)
    Path(f"{path}.sha256").write_text(f"{digest_of(data)[7:]}  {path.name}\n")
    return path


def snapshot(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if path.is_file()
    }


@dataclass
class Start:
    """What the launcher asked of the runtime."""

    runtime: str
    environment: dict
    arguments: list


@dataclass
class Account:
    home: Path
    capture: object

    @property
    def kernels(self):
        return self.home / "jupyter" / "kernels"

    @property
    def store(self):
        return self.home / ".local/share/gpuimg/store"

    def run(self, *arguments, status=0):
        """Run gpuimg-kernel, and return all that it printed."""
        found = cli.run([str(argument) for argument in arguments])
        output = "".join(self.capture.readouterr())
        assert found == status, output
        return output

    def refused(self, *arguments):
        return self.run(*arguments, status=1)

    def configure(self, text):
        path = self.home / ".config/gpuimg/kernel.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def installed(self):
        return sorted(path.parent.name for path in self.kernels.glob("*/kernel.json"))

    def images(self):
        return sorted((self.store / "images").glob("*"))

    def spec(self, tag="1.2.3"):
        return json.loads((self.kernels / f"gpuimg-{tag}" / "kernel.json").read_text())

    def launch(self, *command, tag="1.2.3", wrapper=(), cwd=None, **variables):
        launcher = self.kernels / f"gpuimg-{tag}" / self.spec(tag)["metadata"]["gpuimg"]["launcher"]
        return subprocess.run(
            [*wrapper, "/bin/bash", launcher, "exec", *(command or ["true"])],
            env=os.environ | variables,
            cwd=cwd,
            capture_output=True,
            text=True,
        )

    def start(self, *command, **options):
        result = self.launch(*command, **options)
        assert result.returncode == 0, result.stderr
        runtime, encoded, *arguments = result.stdout.split("\0")[:-1]
        assignments = base64.b64decode(encoded).decode().split("\0")[:-1]
        return Start(runtime, dict(a.split("=", 1) for a in assignments), arguments)
