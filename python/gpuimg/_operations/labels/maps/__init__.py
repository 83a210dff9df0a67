"""Maps: images in which each object has one value."""

from gpuimg._operations.labels.maps.columns import *
from gpuimg._operations.labels.maps.looking_up import *
from gpuimg._operations.labels.maps.painting import *
