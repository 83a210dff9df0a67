"""Dense matrices from points and from other matrices. Row and column 0 are the background's."""

from gpuimg._operations.neighbours.matrices.between_points import *
from gpuimg._operations.neighbours.matrices.choosing import *
from gpuimg._operations.neighbours.matrices.symmetry import *
