"""The benchmark behind ``gpuimg bench``."""
