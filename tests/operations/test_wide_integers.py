"""Whole numbers beyond 2²⁴ stay exact, or there is a warning."""

import numpy as np
import pytest
from support.images import assert_same_bits
from support.processes import need

import gpuimg

pytestmark = pytest.mark.filterwarnings("error::gpuimg.GpuimgWarning")

IDS = np.uint32([0, 2**24 + 1, 2**24 + 3, 2**30 + 1])


@pytest.mark.parametrize(
    "formula",
    ["a + 1", "1 + a", "a - 5", "5 - a", "a * 3", "a * (a > 0)", "a + a", "np.add(a, b)", "b - a"],
)
@pytest.mark.parametrize("dtype", ["uint32", "int32"])
def test_sums_differences_and_products_are_exact(device, formula, dtype):
    small = np.int8([-1, 1, 2, 3])
    made = eval(formula, {"np": np, "a": gpuimg.array(IDS.astype(dtype)), "b": gpuimg.array(small)})
    assert (
        made.get().tolist() == eval(formula, {"np": np, "a": IDS.astype(int), "b": small}).tolist()
    )


def test_pairs_of_labels_stay_apart(device):
    first, second = np.uint16([5000, 5000, 1]), np.uint16([4001, 4002, 7])
    pairs = gpuimg.array(first).astype(np.int64) * 5001 + gpuimg.array(second)
    assert pairs.get().tolist() == (first.astype(int) * 5001 + second).tolist()


def test_in_place_the_type_stays():
    ids = gpuimg.array(IDS)
    ids += 2
    assert_same_bits(ids, IDS + 2)


def test_small_ids_and_fractions_give_float32_as_in_clesperanto():
    small, large = gpuimg.array(np.uint32([1, 2])), gpuimg.array(IDS)
    for made in (small + 1, small * small, small % 2, -small, large / 2, large * 0.5):
        assert made.dtype == np.float32
    assert_same_bits(gpuimg.add_images(IDS, IDS, dtype="uint32"), 2 * IDS)


@pytest.mark.parametrize(
    "call",
    [
        "a % 2",
        "a // 2",
        "abs(a)",
        "-a",
        "a * 8",
        "np.square(a)",
        "gpuimg.add_images(a, a)",
        "gpuimg.absolute_difference(a, a[::-1])",
        "gpuimg.modulo_images(a, a[::-1], dtype='uint32')",
        "gpuimg.multiply_image_and_scalar(np.uint32([5000]), scalar=5001)",
        "gpuimg.evaluate('a * 5001 + b', a=np.uint32([5000]), b=7, dtype='uint32')",
    ],
)
def test_what_rounds_warns(device, call):
    with pytest.warns(gpuimg.GpuimgWarning, match="rounds whole numbers"):
        eval(call, {"np": np, "gpuimg": gpuimg, "a": gpuimg.array(IDS)})


def test_the_stand_in_for_64_bits_holds_the_values_or_warns():
    assert gpuimg.array(np.uint32([2**32 - 1])).astype(np.int64).get().tolist() == [2**32 - 1]
    with pytest.warns(gpuimg.GpuimgWarning, match="stands in for int64"):
        gpuimg.array([1e12]).astype(np.int64)


@pytest.mark.parametrize(
    ("dtype", "starts"),
    [("uint32", [2**32 - 10, 0, 2**30]), ("int32", [-(2**31), 2**31 - 10, 0])],
)
def test_the_deviation_along_an_axis(device, dtype, starts):
    stack = np.add.outer([0, 3, 6, 9], [starts]).astype(dtype)
    whole = gpuimg.standard_deviation_z_projection(stack)
    np.testing.assert_allclose(whole, stack.astype(float).std(axis=0, ddof=1), rtol=1e-6)
    lazy = need("dask.array").from_array(stack, (4, 1, 1))
    assert_same_bits(gpuimg.standard_deviation_z_projection(lazy).compute(), whole)


def test_a_huge_float_does_not_hide_the_deviation_of_other_lines():
    stack = np.float32(np.multiply.outer([0, 3, 6, 9], [[1e37, 1, 1e-30]]))
    expected = stack.astype(float).std(axis=0, ddof=1)
    np.testing.assert_allclose(gpuimg.standard_deviation_z_projection(stack), expected, rtol=1e-6)
