schema_version: 1

context:
  crate: ${{ load_from_file("../Cargo.toml") }}
  # The oldest Python for which conda-forge has python-abi3.
  oldest_python: "3.11"

package:
  name: gpuimg
  version: ${{ crate.package.version | replace("-", "") }}

source:
  path: ..

build:
  number: 0
  script:
    content: ${{ PYTHON }} -m pip install . --no-deps --no-build-isolation -v
    env:
      MATURIN_PEP517_ARGS: --locked
  python:
    version_independent: true
    entry_points:
      - gpuimg = gpuimg._tools.commands:main
      - gpuimg-kernel = gpuimg._tools.jupyter.cli:main

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("rust") }}
    - ${{ stdlib("c") }}
  host:
    - maturin >=1.9,<2
    - pip
    - python ${{ oldest_python }}.*
    - python-abi3
  run:
    - python >=${{ oldest_python }}
    - imagecodecs >=2023.7.10
    - imageio >=2.31
    - jupyter_client >=7.4
    - jupyter_core >=4.12
    - matplotlib-base >=3.6
    - numpy >=1.26
    - packaging >=22
    - py-rattler >=0.26,<0.31
    - tifffile >=2024.8.30
    - tqdm >=4.64

tests:
  - script:
      - python -c "import gpuimg"
      - gpuimg info
      - gpuimg-kernel --version

about:
  summary: ${{ crate.package.description }}
  license: ${{ crate.package.license }}
  license_file: LICENSE
