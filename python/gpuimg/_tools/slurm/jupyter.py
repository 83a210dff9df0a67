"""Runs in the job of ``gpuimg notebook``: JupyterLab, which notes its address once it listens."""

from __future__ import annotations

import json
import os
import secrets
import socket
import sys
from pathlib import Path

from gpuimg._base.extras import optional
from gpuimg._base.replacing import replacing


def serve(note: Path) -> None:
    # Given this way, the token is in no command line and no log.
    token = os.environ["JUPYTER_TOKEN"] = secrets.token_hex(24)
    host = socket.gethostname()
    options = [
        f"--ip={host}",
        "--no-browser",
        f"--port={20000 + secrets.randbelow(10000)}",
        "--port-retries=50",
    ]
    options += ["--allow-root"] * (os.geteuid() == 0) + ["--ServerApp.allow_remote_access=True"]
    lab = optional("jupyterlab.labapp", "notebook", "gpuimg notebook").LabApp
    server = lab.initialize_server(argv=options)
    # A user's own configuration must not turn the token off on an open port.
    server.identity_provider.token = token

    def announce() -> None:
        with replacing(note) as draft:
            draft.touch(0o600)
            draft.write_text(json.dumps({"host": host, "port": server.port, "token": token}))

    server.io_loop.add_callback(announce)
    server.start()


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
