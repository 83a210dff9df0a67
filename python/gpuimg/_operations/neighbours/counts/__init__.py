"""How many neighbours each object has, and how far they are. None of these builds a matrix."""

from gpuimg._operations.neighbours.counts.by_contact import *
from gpuimg._operations.neighbours.counts.by_distance import *
