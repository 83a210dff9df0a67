"""Minimum and maximum filters, openings and closings. A box costs about the same at any radius."""

from __future__ import annotations

from gpuimg._engine import SAME_VALUES
from gpuimg._operations._family import publish
from gpuimg._operations._filtering import over

__all__ = [
    "bottom_hat_box",
    "bottom_hat_sphere",
    "closing_box",
    "closing_sphere",
    "maximum_box",
    "maximum_sphere",
    "minimum_box",
    "minimum_sphere",
    "opening_box",
    "opening_sphere",
    "top_hat_box",
    "top_hat_sphere",
]

_MINIMUM = "The smallest pixel in a {} around each pixel."
_MAXIMUM = "The largest pixel in a {} around each pixel."
_OPENING = "A minimum, then a maximum filter: removes bright details smaller than a {}."
_CLOSING = "A maximum, then a minimum filter: removes dark details smaller than a {}."
_TOP_HAT = "The image minus its opening: keeps bright details smaller than a {}."
_BOTTOM_HAT = "The closing minus the image: keeps dark details smaller than a {}."

minimum_box = over("box", "minimum", _MINIMUM, SAME_VALUES, radius_x=0, radius_y=0, radius_z=0)
minimum_sphere = over("sphere", "minimum", _MINIMUM, SAME_VALUES)
maximum_box = over("box", "maximum", _MAXIMUM, SAME_VALUES)
maximum_sphere = over("sphere", "maximum", _MAXIMUM, SAME_VALUES, radius_z=0)
opening_box = over(
    "box", "opening", _OPENING, SAME_VALUES, "input_image", radius_x=0, radius_y=0, radius_z=0
)
opening_sphere = over("sphere", "opening", _OPENING, SAME_VALUES, "input_image", radius_z=0)
closing_box = over(
    "box", "closing", _CLOSING, SAME_VALUES, "input_image", radius_x=0, radius_y=0, radius_z=0
)
closing_sphere = over("sphere", "closing", _CLOSING, SAME_VALUES, "input_image", radius_z=0)
top_hat_box = over("box", "top_hat", _TOP_HAT, "float32")
top_hat_sphere = over("sphere", "top_hat", _TOP_HAT, "float32")
bottom_hat_box = over("box", "bottom_hat", _BOTTOM_HAT, "float32")
bottom_hat_sphere = over("sphere", "bottom_hat", _BOTTOM_HAT, "float32")

publish(globals())
