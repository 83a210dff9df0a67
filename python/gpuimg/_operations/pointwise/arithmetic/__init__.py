"""Pointwise arithmetic, in float32."""

from gpuimg._operations.pointwise.arithmetic.coordinates import *
from gpuimg._operations.pointwise.arithmetic.one_image import *
from gpuimg._operations.pointwise.arithmetic.scalars import *
from gpuimg._operations.pointwise.arithmetic.two_images import *
