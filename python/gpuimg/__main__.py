"""``python -m gpuimg`` is the ``gpuimg`` command."""

from gpuimg._tools.commands import main

raise SystemExit(main())
