"""Weighted sums over neighbourhoods, and the filters built from them."""

from gpuimg._operations.linear.convolution import *
from gpuimg._operations.linear.derivatives import *
from gpuimg._operations.linear.gaussian import *
from gpuimg._operations.linear.hessian import *
from gpuimg._operations.linear.moments import *
