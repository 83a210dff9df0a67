"""The `gpuimg-kernel` command: one Jupyter kernel for each version of gpuimg."""
