"""Mathematical functions of one image, in float32."""

from gpuimg._operations.pointwise.functions.powers import *
from gpuimg._operations.pointwise.functions.rounding import *
from gpuimg._operations.pointwise.functions.trigonometry import *
