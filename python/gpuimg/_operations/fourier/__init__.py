"""Fourier transforms, and what rests on them: deconvolution, drift correction and matching."""

from gpuimg._operations.fourier.beads import *
from gpuimg._operations.fourier.deconvolution import *
from gpuimg._operations.fourier.drift import *
from gpuimg._operations.fourier.filters import *
from gpuimg._operations.fourier.optics import *
from gpuimg._operations.fourier.transforms import *
