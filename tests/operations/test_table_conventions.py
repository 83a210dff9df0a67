"""What holds for every operation in the table, checked on the CPU with the rows' own arguments."""

import inspect

import numpy as np
import pytest
import table
from support import rows
from support.images import assert_same_bits, noise

import gpuimg
from gpuimg._engine import Reach
from gpuimg._engine.record import RECORDS


def record_of(row):
    return RECORDS.get(getattr(gpuimg, row.name))


OPERATIONS = [
    pytest.param(row, id=key)
    for family in table.families().values()
    for key, row in rows.keyed(family.ROWS)
    if record_of(row) and not record_of(row).as_given and not row.tested_in
]
each_operation = pytest.mark.parametrize("row", OPERATIONS)


def those(has_reach):
    chosen = [p for p in OPERATIONS if has_reach(record_of(p.values[0]).reach)]
    return pytest.mark.parametrize("row", chosen)


def bound(row):
    """The function, its parameters, and its arguments by name without the destination."""
    record, (args, kwargs) = record_of(row), row.arguments()
    call = inspect.signature(record.function).bind(*args, **kwargs)
    call.apply_defaults()
    call.arguments.pop(record.parameters.output, None)
    return record.function, record.parameters, call.arguments


def with_images(arguments, parameters, change):
    images = (name for name in parameters.framed if arguments.get(name) is not None)
    return arguments | {name: change(np.asarray(arguments[name])) for name in images}


@each_operation
def test_inputs_stay_and_destinations_are_filled(row):
    function, parameters, arguments = bound(row)
    placed = with_images(arguments, parameters, gpuimg.array)
    result = function(**placed)
    if parameters.output:
        for destination in (
            gpuimg.create(result.shape, result.dtype),
            np.zeros(result.shape, result.dtype),
        ):
            assert function(**placed | {parameters.output: destination}) is destination
            assert_same_bits(destination, result)
        result.fill(0)
    for name in set(parameters.framed) & placed.keys():
        np.testing.assert_array_equal(placed[name], arguments[name])


@those(lambda reach: reach is not Reach.ARRAY)
def test_channels_are_taken_one_by_one(row):
    function, parameters, arguments = bound(row)

    def two_channels(image):
        return gpuimg.array([image, image[::-1]], axes="c" + "zyx"[-image.ndim :])

    result = function(**with_images(arguments, parameters, two_channels))
    assert result.axes[0] == "c"
    assert_same_bits(result[1], function(**with_images(arguments, parameters, lambda a: a[::-1])))


def assert_like_the_usual_result(row, result, usual, arguments):
    record = record_of(row)
    assert (type(result), result.ndim) == (gpuimg.Array, usual.ndim)
    if record.result in ("float32", "uint8", "uint32"):
        assert result.dtype == (arguments.get("dtype") or record.result)
    if record.is_local:
        assert result.shape == arguments[record.parameters.images[0]].shape


@each_operation
@pytest.mark.parametrize("length", [0, 1])
def test_tiny_images_give_a_result_or_a_clear_error(row, length):
    function, parameters, arguments = bound(row)
    tiny = with_images(arguments, parameters, lambda image: image[(slice(length),) * image.ndim])
    try:
        result = function(**tiny)
    except gpuimg.ArgumentError as error:
        assert any(word in str(error) for word in ("empty", "shape")), error
    else:
        if record_of(row).result is not None:
            assert_like_the_usual_result(row, result, function(**arguments), tiny)


@those(callable)
def test_a_tile_with_its_halo_gives_the_whole_images_bits(row):
    function, parameters, arguments = bound(row)
    (name,) = (each for each in parameters.framed if arguments[each] is not None)
    ndim = np.ndim(arguments[name])
    halo = record_of(row).reach(**arguments | {name: gpuimg.array(arguments[name])})[-ndim:]
    whole = noise([2 * reach + 9 for reach in halo], "float32").round().clip(0)
    tile = whole[(slice(3, -2),) * ndim]
    expected = function(**arguments | {name: whole})[tuple(slice(r + 3, r + 7) for r in halo)]
    assert_same_bits(
        function(**arguments | {name: tile})[tuple(slice(r, r + 4) for r in halo)], expected
    )
