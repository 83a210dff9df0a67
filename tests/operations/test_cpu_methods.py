"""The CPU's own methods, on both sides of the sizes at which tiles end or another takes over."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import ndimage
from support.images import DTYPES, as_on_cpu, assert_same_bits, noise, spiral, sweep

import gpuimg

NUMBERS = DTYPES[1:]


def blobs(shape, size, share=0.5):
    smooth = ndimage.uniform_filter(noise(shape, "float32"), size)
    return smooth > np.quantile(smooth, 1 - share)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint32", "float32"])
@pytest.mark.parametrize(
    ("shape", "radii"), [((70, 600), (9, 6, 0)), ((300, 41), (4, 20, 0)), ((7, 30, 90), (3, 4, 2))]
)
def test_a_large_median_from_the_histograms_of_columns(shape, radii, dtype):
    image, size = noise(shape, dtype), [2 * radius + 1 for radius in radii[::-1]][-len(shape) :]
    image[..., 20:40] //= 64
    expected = ndimage.median_filter(image, size, mode="nearest")
    assert_same_bits(gpuimg.median_box(image, None, *radii, dtype=dtype), expected)


@pytest.mark.parametrize("dtype", NUMBERS)
def test_the_first_of_equal_extremes_is_found_in_any_block(dtype):
    image = np.full(700_001, 5, dtype)
    for place in (700_000, 350_000, 65_536, 4095, 0):
        image[place], image[place - 1] = 9, 2
        array = gpuimg.array(image)
        assert (array.argmax(), array.argmin()) == (image.argmax(), image.argmin())


def test_a_nan_is_the_extreme_and_the_zeros_are_equal(device):
    image = np.full(9000, -1, np.float32)
    image[[4500, 8500]] = -0.0, 0.0
    assert (gpuimg.array(image).argmax(), gpuimg.array(-image).argmin()) == (4500, 4500)
    image[[5000, 8999]] = -np.nan, np.nan
    assert (gpuimg.array(image).argmax(), gpuimg.array(image).argmin()) == (5000, 5000)


@pytest.mark.parametrize("dtype", NUMBERS[:4])
def test_the_variance_of_short_integers_is_exact_at_their_limits(dtype):
    limits = np.iinfo(dtype)
    for value in (limits.min, limits.max):
        image = np.full(300_001, value, dtype)
        image[7] = limits.max - 1
        gap = Fraction(limits.max - 1 - value)
        expected = gap**2 * (image.size - 1) / image.size**2
        assert gpuimg.array(image).var() == pytest.approx(float(expected), rel=1e-15)


@sweep(DTYPES, quick=["int16", "float32"])
def test_whole_image_statistics_are_the_same_everywhere(gpu, dtype):
    def statistics(image):
        array = gpuimg.array(image)
        found = [array.std(), *gpuimg.center_of_mass(image), *gpuimg.bounding_box(image)]
        return [*found, *gpuimg.percentile(image, [0, 33.3, 100])]

    image = np.pad(noise((2, 17, 40), dtype), [(1, 0), (2, 3), (0, 5)])
    ours = statistics(image)
    with gpuimg.device("cpu"):
        assert statistics(image) == ours


@pytest.mark.parametrize("scale", [1e-30, 1e-12, 1, 1e12, 1e30])
def test_the_spread_of_floats_of_any_size(scale):
    image = (noise(5000, "float32") + 1e6) * np.float32(scale)
    assert gpuimg.array(image).std() == pytest.approx(image.astype(float).std(), rel=1e-6, abs=0)


@pytest.mark.parametrize("span", [0, 20, 27, 80])
def test_sums_of_floats_are_exact_however_far_apart_they_lie(span):
    exponents = np.random.default_rng(0).integers(0, span, (9, 3, 300), endpoint=True)
    exponents[..., :100] = 0
    image = np.ldexp(noise(exponents.shape, "float32"), exponents - 40)
    assert gpuimg.sum_of_all_pixels(image) == math.fsum(image.ravel().tolist())
    across = gpuimg.array(np.moveaxis(image, 0, -1)).sum(axis=-1)
    assert_same_bits(gpuimg.array(image).sum(axis=0), across.get())


@pytest.mark.parametrize("shape", [(900,), (300, 1000), (9, 50, 700)])
def test_the_box_around_a_few_pixels(shape):
    random, image = np.random.default_rng(1), np.zeros(shape, np.float32)
    image.flat[0] = -0.0
    assert gpuimg.bounding_box(image) == [0] * 6
    for _ in range(8):
        image.flat[random.integers(image.size)] = random.choice([np.nan, -1e-42])
        places = np.nonzero(image.reshape((1, 1, *shape)[-3:]))[::-1]
        assert gpuimg.bounding_box(image) == [end(p) for end in (min, max) for p in places]


@pytest.mark.parametrize(
    "mask",
    [
        *(blobs(shape, 1, 0.41) for shape in [(200,), (1, 70), (90, 63), (90, 64), (300, 517)]),
        *(blobs(shape, 2, 0.7) for shape in [(1, 30, 70), (3, 1, 70), (20, 31, 129)]),
        spiral(201),
        spiral(201)[::-1, ::-1],
    ],
    ids=lambda mask: str(mask.shape),
)
def test_the_flood_around_holes_takes_any_turn(mask):
    plain = mask.squeeze() if mask.ndim == 3 else mask
    expected = ndimage.binary_fill_holes(plain).reshape(mask.shape)
    assert_same_bits(gpuimg.fill_holes(mask * np.float32(-3)), expected.astype(np.uint8))


@pytest.mark.parametrize("shape", [(50, 200), (35, 4200)])
def test_thinning_across_tiles(gpu, shape):
    mask = blobs(shape, 9, 0.6)
    assert 0 < as_on_cpu(gpuimg.skeletonize, mask).sum() < mask.sum() / 2


def grown(labels, steps):
    for step in range(steps):
        around = ndimage.generate_binary_structure(labels.ndim, 1 if step % 2 else 3)
        labels = np.where(labels, labels, ndimage.maximum_filter(labels, footprint=around))
    return labels


@pytest.mark.parametrize("ids", [1, 2**32 - 1])
@pytest.mark.parametrize(
    ("shape", "steps"),
    [((300, 330), n) for n in (1, 15, 16, 17, 49, 150)] + [((40, 45, 140), n) for n in (3, 5, 14)],
)
def test_growth_across_tiles_and_rounds(shape, steps, ids):
    random, labels = np.random.default_rng(steps), np.zeros(shape, np.uint32)
    labels.flat[random.integers(0, labels.size, 7)] = random.integers(1, ids, 7, endpoint=True)
    assert_same_bits(gpuimg.dilate_labels(labels, None, steps), grown(labels, steps))


@sweep(NUMBERS, quick=["uint8", "float32"])
@pytest.mark.parametrize(("shape", "size"), [((40, 600), 7), ((30, 700), 300), ((7, 9, 20), 4)])
def test_equalising_in_one_go_gives_the_bits_of_its_steps(gpu, shape, size, dtype):
    image = noise(shape, dtype)
    if dtype == "float32":
        image[:9, :9], image.flat[-1] = np.nan, np.inf
    result = as_on_cpu(gpuimg.clahe, image, None, size, 0.02)
    assert np.array_equal(np.isnan(result), np.isnan(image))


STEPS = [
    "scale_x=1.5 scale_y=0.7 translate_x=-3.25",
    "scale_x=0.11 scale_y=3 translate_z=0.5",
    "center scale_x=-0.8 -center translate_y=2",
    "center rotate=30 -center",
    "center rotate=-2 scale=1.1 -center translate_z=1",
    "center rotate=120 scale_x=0.2 scale_y=0.2 -center",
    "center rotate_y=10 -center",
]


@sweep(NUMBERS, quick=["uint8", "float32"])
@pytest.mark.parametrize("is_linear", [False, True])
def test_each_way_to_resample(gpu, is_linear, dtype):
    image = noise((2, 70, 300), dtype)
    if dtype == "float32":
        image[0, 5, 5:8] = np.inf, np.nan, -0.0
    for steps in STEPS:
        assert as_on_cpu(gpuimg.affine_transform, image, None, steps, is_linear).any()
    for length in (0.05, 3):
        along, down = (noise(image.shape, "float32", seed) * length for seed in (1, 2))
        along[0, 0, 0] = np.nan
        moved = as_on_cpu(gpuimg.apply_vector_field, image, along, down, None, None, is_linear)
        assert moved[0, 0, 0] == 0


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32"])
@pytest.mark.parametrize("shape", [(15, 17), (64, 64), (130, 67), (5, 70, 33)])
def test_transposes_in_whole_and_partial_squares(shape, dtype):
    image = noise(shape, dtype)
    assert_same_bits(gpuimg.array(image).T, image.T)
    assert_same_bits(gpuimg.array(image)[::-1].T[::2], image[::-1].T[::2])


FUNCTIONS = ["exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "cbrt"] + [
    f"{arc}{name}{h}" for arc in ("", "arc") for name in ("sin", "cos", "tan") for h in ("", "h")
]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions_are_within_four_units_over_all_floats(name):
    values = np.arange(0, 2**32, 4093).astype(np.uint32).view(np.float32)
    values = np.append(values, np.float32([-0.0, 1, -1, np.inf, -np.inf]))
    result = getattr(np, name)(gpuimg.array(values)).get()
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(values.astype(float)).astype("f4")
        is_close = np.abs(result - expected) <= 4 * np.abs(np.spacing(expected))
    is_close = (is_close | (result == expected)) & (np.signbit(result) == np.signbit(expected))
    assert values[~np.where(np.isnan(expected), np.isnan(result), is_close)].tolist() == []


def test_angles_in_every_quadrant():
    sizes = np.float32([0, 1e-40, 1e-3, 0.9, 1, 7, 1e38, np.inf, np.nan])
    y, x = np.meshgrid(*[np.append(sizes, -sizes)] * 2)
    expected = np.arctan2(y.astype(float), x)
    np.testing.assert_allclose(np.arctan2(gpuimg.array(y), x), expected, 4e-7, 1e-44)


def test_contacts_add_up_across_tasks():
    labels = np.kron(noise((150, 200), "uint8") % 40, np.ones((2, 2), np.uint8))
    table, expected = gpuimg.neighbor_graph(labels), np.zeros((40, 40))
    for a, b in [(labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])]:
        np.add.at(expected, (np.minimum(a, b), np.maximum(a, b)), (a != b) & (a > 0) & (b > 0))
    found = np.zeros((40, 40))
    found[table["label_a"], table["label_b"]] = table["contact_area"]
    assert np.array_equal(found, expected)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "int64", "float64"])
def test_views_of_numpy_arrays_are_gathered(dtype):
    image = noise((5, 130, 71), "uint8").astype(dtype)
    views = [image.T, image[::-1, 3:, ::-2], image[..., ::3], image[..., 4], image[2, :, 1::4].T]
    for view in [*views, np.broadcast_to(image[0, :, :1], (2, 130, 9))]:
        assert np.array_equal(gpuimg.array(view).get(), view)
