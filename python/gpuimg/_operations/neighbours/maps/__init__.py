"""A map's values, summarised over each object's neighbours. None of them builds a matrix."""

from gpuimg._operations.neighbours.maps.of_most_touching import *
from gpuimg._operations.neighbours.maps.of_nearest import *
from gpuimg._operations.neighbours.maps.of_portions import *
from gpuimg._operations.neighbours.maps.of_proximal import *
from gpuimg._operations.neighbours.maps.of_touching import *
