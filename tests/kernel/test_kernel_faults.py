"""A kill, a full disk or a second process never leaves a broken kernel."""

import itertools
import resource
import shutil
import subprocess
import sys

import pytest
from kernel_helpers import COMMAND, image_bytes, put_image

# Runs gpuimg-kernel, and is killed just before its Nth change to a file or folder.
KILLED_AT_STEP = """
import os, sys
from gpuimg._tools.jupyter.cli import run

steps_left = int(sys.argv[1])

def count(event, arguments):
    global steps_left
    writes = event == "open" and isinstance(arguments[0], str) and "w" in (arguments[1] or "")
    if writes or event in ("os.rename", "os.remove", "os.rmdir", "os.truncate"):
        steps_left -= 1
        if steps_left < 0:
            os.kill(os.getpid(), 9)

sys.dont_write_bytecode = True
sys.addaudithook(count)
sys.exit(run(sys.argv[2:]))
"""


@pytest.mark.parametrize("action", ["add", "replace", "remove"])
def test_killed_at_every_step(installed, shelf, tmp_path, action):
    put_image(shelf, "2.0.0")
    put_image(shelf, data=image_bytes(seed=1))
    command = {
        "add": ["install", "2.0.0", "--from", shelf],
        "replace": ["install", "1.2.3", "--from", shelf, "--force"],
        "remove": ["remove", "2.0.0"],
    }[action]
    if action == "remove":
        installed.run("install", "2.0.0", "--from", shelf)
    shutil.copytree(installed.home, tmp_path / "before")

    for step in itertools.count():
        arguments = [sys.executable, "-c", KILLED_AT_STEP, str(step), *command]
        result = subprocess.run(arguments, capture_output=True, text=True)
        assert result.returncode in (0, -9), result.stderr
        assert "gpuimg-1.2.3: OK" in installed.run("verify")
        if action != "remove":
            installed.run(*command)
            installed.run("verify")
            assert len(installed.images()) == len(installed.installed())
        if result.returncode == 0:
            break
        shutil.rmtree(installed.home)
        shutil.copytree(tmp_path / "before", installed.home)
    assert step >= 4


def test_a_disk_that_fills_up_gets_its_space_back(installed, shelf):
    put_image(shelf, data=image_bytes(seed=1, size=3_000_000))
    result = subprocess.run(
        [*COMMAND, "install", "1.2.3", "--from", shelf, "--force"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert "does not fit" in result.stderr
    assert not list((installed.store / "partial").iterdir())
    installed.run("verify")


def test_free_space_is_checked_before_the_download(account, server):
    source = server.add_to_registry("1.2.3", image_bytes(), size=10**18)
    assert "are needed" in account.refused("install", "1.2.3", "--from", source)
    assert server.ranges() == []


def test_four_installs_at_once_fetch_once(account, server):
    source = server.add_to_registry("1.2.3", image_bytes(size=5_000_000))
    users = ["ada", "ada", "bob", "bob"]
    processes = [
        subprocess.Popen([*COMMAND, "install", "1.2.3", "--from", source, "--prefix", user])
        for user in users
    ]
    assert [process.wait() for process in processes] == [0] * 4
    assert server.ranges() == [None]
    for user in set(users):
        account.run("verify", "--prefix", user)
