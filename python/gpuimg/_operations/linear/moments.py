"""Local means and variances."""

from __future__ import annotations

from gpuimg._operations._family import publish
from gpuimg._operations._filtering import over

__all__ = [
    "mean_box",
    "mean_sphere",
    "standard_deviation_box",
    "standard_deviation_sphere",
    "variance_box",
    "variance_sphere",
]

_MEAN = "The mean of a {} around each pixel."
_VARIANCE = (
    "The population variance of a {} around each pixel, accurate on a bright background too."
)
_DEVIATION = "The population standard deviation of a {} around each pixel."

mean_box = over("box", "mean", _MEAN, "float32")
mean_sphere = over("sphere", "mean", _MEAN, "float32")
variance_box = over("box", "variance", _VARIANCE, "float32")
variance_sphere = over("sphere", "variance", _VARIANCE, "float32")
standard_deviation_box = over("box", "standard_deviation", _DEVIATION, "float32")
standard_deviation_sphere = over("sphere", "standard_deviation", _DEVIATION, "float32")

publish(globals())
