"""Image files."""

from gpuimg._io.reading import *
from gpuimg._io.writing import *
