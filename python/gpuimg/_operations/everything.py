"""All operations in one namespace, imported at once. For code that calls many, as the benchmark."""

# ruff: noqa: F403

from gpuimg._operations.cells import *
from gpuimg._operations.corrections import *
from gpuimg._operations.custom import *
from gpuimg._operations.fourier import *
from gpuimg._operations.labels import *
from gpuimg._operations.layout import *
from gpuimg._operations.linear import *
from gpuimg._operations.morphology import *
from gpuimg._operations.neighbours import *
from gpuimg._operations.pointwise import *
from gpuimg._operations.statistics import *
from gpuimg._operations.transforms import *
