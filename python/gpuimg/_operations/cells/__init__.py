"""Nuclei, the cells around them, and the spots and filaments in those."""

from gpuimg._operations.cells.bodies import *
from gpuimg._operations.cells.filaments import *
from gpuimg._operations.cells.nuclei import *
from gpuimg._operations.cells.spots import *
from gpuimg._operations.cells.vesselness import *
