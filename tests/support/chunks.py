"""Comparing a call on chunks with the same call on whole images."""

import dask
import dask.array as da
import numpy as np
import xarray

import gpuimg
from gpuimg._array import axes_of
from gpuimg._array.xarrays import as_xarray
from support import rows


def chunked(image, seed, cuts=3):
    """Uneven chunks, some one pixel thin. An Array keeps its axes and spacing."""
    random, pixels = np.random.default_rng(seed), np.asarray(image)
    edges = [
        np.unique([0, n, *random.integers(0, n, random.integers(min(cuts, 1), cuts + 1))])
        for n in pixels.shape
    ]
    data = da.from_array(pixels, tuple(tuple(np.diff(ends).tolist()) for ends in edges))
    return as_xarray(data, axes_of(image)) if isinstance(image, gpuimg.Array) else data


def assert_alike(lazy, whole):
    if isinstance(lazy, xarray.DataArray):
        back = gpuimg.array(lazy.compute())
        assert (back.axes, back.spacing, back.unit) == (whole.axes, whole.spacing, whole.unit)
    if dask.is_dask_collection(lazy):
        assert (lazy.shape, lazy.dtype) == (whole.shape, whole.dtype)
    found, expected = rows.flattened(lazy), rows.flattened(whole)
    assert list(found) == list(expected)
    for path in found:
        assert found[path].dtype == expected[path].dtype, path
        np.testing.assert_array_equal(found[path], expected[path], path)


def check(function, *images, seed, cuts=3, **options):
    lazy = function(*(chunked(image, seed + n, cuts) for n, image in enumerate(images)), **options)
    assert_alike(lazy, function(*images, **options))
