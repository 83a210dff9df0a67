"""Comparisons and logic. All give uint8 masks of 0 and 1."""

from gpuimg._operations.pointwise.logic.comparisons import *
from gpuimg._operations.pointwise.logic.masks import *
