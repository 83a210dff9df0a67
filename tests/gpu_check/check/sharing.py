"""Shares memory with the real CuPy or PyTorch. Usage: python -m check.sharing cupy|torch

Each side has much work queued when the other starts, so a missing order gives wrong pixels.
"""

import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from support.images import assert_same_bits, noise

import gpuimg

SHAPE, ADDITIONS, SIGMA = (4096, 4096), 300, 40


class Library(NamedTuple):
    upload: Callable
    download: Callable
    from_dlpack: Callable
    from_interface: Callable
    streams: dict
    """A context manager for each."""


def cupy_library():
    import cupy

    streams = {"default": cupy.cuda.Stream.null, "own": cupy.cuda.Stream(non_blocking=True)}
    return Library(cupy.asarray, cupy.asnumpy, cupy.from_dlpack, cupy.asarray, streams)


def torch_library():
    import torch

    streams = {"default": torch.cuda.default_stream(), "own": torch.cuda.Stream()}
    return Library(
        upload=lambda pixels: torch.from_numpy(pixels).cuda(),
        download=lambda tensor: tensor.cpu().numpy(),
        from_dlpack=torch.from_dlpack,
        from_interface=lambda array: torch.as_tensor(array, device="cuda"),
        streams={name: torch.cuda.stream(stream) for name, stream in streams.items()},
    )


def blur(image):
    return gpuimg.gaussian_blur(image, sigma_x=SIGMA, sigma_y=SIGMA)


def counted_up(theirs):
    for _ in range(ADDITIONS):
        theirs += 1
    return theirs


def borrow(library, pixels, expected):
    """The argument is made late, and overwritten or freed at once."""
    theirs = counted_up(library.upload(pixels - ADDITIONS))
    first = blur(theirs)
    theirs *= 0
    second = blur(counted_up(library.upload(pixels - ADDITIONS)))
    library.upload(np.zeros_like(pixels))
    assert_same_bits(first, expected)
    assert_same_bits(second, expected)


def lend(library, pixels, expected):
    """The result is made late, and its memory is wanted again while they still use it."""
    resident = gpuimg.array(pixels)
    for take in (library.from_dlpack, library.from_interface):
        theirs = take(blur(resident))
        for _ in range(ADDITIONS):
            theirs *= 1
        doubled = theirs * 2
        del theirs
        gpuimg.create(SHAPE)
        assert_same_bits(library.download(doubled), 2 * expected)


def main(name):
    library = {"cupy": cupy_library, "torch": torch_library}[name]()
    pixels = noise(SHAPE, "uint8").astype(np.float32)
    with gpuimg.device("cpu"):
        expected = blur(pixels).numpy()
    gpuimg.select_device("cuda", strict=True)
    for stream, using in library.streams.items():
        with using:
            # The first round also compiles, which leaves the streams time to run dry.
            for check in (borrow, lend) * 2:
                check(library, pixels, expected)
                print(f"{check.__name__} on their {stream} stream: passed")


if __name__ == "__main__":
    main(sys.argv[1])
