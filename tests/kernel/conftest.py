import os
import shutil
from pathlib import Path

import pytest
from image_server import ImageServer
from kernel_helpers import Account, put_image

from gpuimg._tools.jupyter import web


@pytest.fixture
def account(tmp_path, monkeypatch, capfd):
    """A new home folder, with the stand-in as the first `apptainer` on PATH."""
    home, programs = tmp_path / "home", tmp_path / "bin"
    home.mkdir()
    programs.mkdir()
    shutil.copy(Path(__file__).with_name("standin_runtime.sh"), programs / "apptainer")
    (tmp_path / "site.toml").touch()
    ours = ("GPUIMG_KERNEL_", "XDG_", "JUPYTER_", "APPTAINER", "SINGULARITY")
    for name in list(os.environ):
        if name.startswith(ours) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(home / "jupyter"))
    monkeypatch.setenv("GPUIMG_KERNEL_SITE_CONFIG", str(tmp_path / "site.toml"))
    monkeypatch.setenv("PATH", f"{programs}:/usr/bin:/bin")
    monkeypatch.setattr(web, "RETRY_DELAYS", (0, 0, 0))
    monkeypatch.chdir(tmp_path)
    yield Account(home, capfd)
    assert not list(tmp_path.rglob("pwned")), "a user's text was run as code"


@pytest.fixture
def shelf(tmp_path):
    """A shared folder that offers 1.2.3."""
    return put_image(tmp_path / "shelf").parent


@pytest.fixture
def installed(account, shelf):
    account.run("install", "v1.2.3", "--from", shelf)
    return account


@pytest.fixture
def start_server():
    servers = []

    def start(tls=None):
        servers.append(ImageServer(tls))
        return servers[-1]

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(start_server):
    return start_server()
