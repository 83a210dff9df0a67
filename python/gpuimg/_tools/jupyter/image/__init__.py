"""Building the container image, with no root and no container registry."""
