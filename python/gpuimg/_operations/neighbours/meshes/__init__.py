"""Lines between neighbours. Where two cross, the one between the higher ids stays."""

from gpuimg._operations.neighbours.meshes.from_labels import *
from gpuimg._operations.neighbours.meshes.from_points import *
