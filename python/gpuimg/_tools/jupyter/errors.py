"""The failures that `gpuimg-kernel` explains instead of showing a traceback."""


class KernelError(Exception):
    """Says what went wrong and what to do about it."""


class TransientError(KernelError):
    """A network failure that another attempt may not meet."""


class NotFoundError(KernelError):
    """A server has nothing at that address."""
