from gpuimg._tools.jupyter.cli import main

raise SystemExit(main())
