"""Removing objects by their size, place or values."""

from gpuimg._operations.labels.excluding.by_image import *
from gpuimg._operations.labels.excluding.by_shape import *
from gpuimg._operations.labels.excluding.by_vector import *
