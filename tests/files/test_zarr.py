"""OME-Zarr in each of its versions and layouts."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from support.images import assert_same_bits, noise
from support.processes import need

import gpuimg

pytestmark = pytest.mark.filterwarnings("error::gpuimg.GpuimgWarning")

PLANE = noise((9, 11), "uint16")
SPACE = [{"name": name, "type": "space", "unit": "micrometer"} for name in "yx"]
SCALE = {"type": "scale", "scale": [0.5, 0.25]}
SHIFT = {"type": "translation", "translation": [100, 200]}


def new_group(zarr_format=2):
    return need("zarr").open_group("a.zarr", mode="w", zarr_format=zarr_format)


def add_array(group, pixels, **options):
    group.create_array("0", shape=pixels.shape, dtype=pixels.dtype, **options)[...] = pixels


def add_image(group, pixels, **more):
    add_array(group, pixels)
    levels = [{"path": "0", "coordinateTransformations": [SCALE, SHIFT]}]
    group.attrs["multiscales"] = [{"version": "0.4", "axes": SPACE, "datasets": levels, **more}]


@pytest.mark.ome_libraries
def test_from_the_formats_own_library():
    stack = noise((5, 20, 36), "uint16")
    need("ome_zarr.writer").write_image(stack, new_group(3), axes="cyx", scale_factors=[])
    assert_same_bits(gpuimg.imread("a.zarr", channel=3), stack[3])


def test_transformations_are_applied_in_turn():
    add_image(new_group(), PLANE, coordinateTransformations=[{"type": "scale", "scale": [2, 2]}])
    image = gpuimg.imread("a.zarr")
    assert (image.spacing, image.origin, image.unit) == ((1, 0.5), (200, 400), "um")


@pytest.mark.parametrize("output", ["physical", {"name": "physical"}])
def test_version_0_6(output):
    group = new_group(3)
    add_array(group, PLANE)
    steps = [{"type": "sequence", "transformations": [SCALE, SHIFT], "output": output}]
    atlas = {"name": "atlas", "axes": [{"name": name, "type": "space"} for name in "ab"]}
    pyramid = {
        "coordinateSystems": [atlas, {"name": "physical", "axes": SPACE}],
        "datasets": [{"path": "0", "coordinateTransformations": steps}],
        "coordinateTransformations": [{"type": "rotation", "rotation": [[0, 1], [-1, 0]]}],
    }
    group.attrs["ome"] = {"version": "0.6", "multiscales": [pyramid]}
    image = gpuimg.imread("a.zarr")
    assert (image.spacing, image.origin, image.unit) == ((0.5, 0.25), (100, 200), "um")
    assert_same_bits(image, PLANE)


@pytest.mark.parametrize("separator", "/.")
def test_version_0_2_does_not_say_how_its_chunks_are_named(separator):
    group, encoding = new_group(), {"name": "v2", "separator": separator}
    add_array(group, PLANE[None, None, None], chunks=(1, 1, 1, 4, 4), chunk_key_encoding=encoding)
    group.attrs["multiscales"] = [{"version": "0.2", "datasets": [{"path": "0"}]}]
    header = json.loads(Path("a.zarr/0/.zarray").read_text())
    del header["dimension_separator"]
    Path("a.zarr/0/.zarray").write_text(json.dumps(header))
    assert_same_bits(gpuimg.imread("a.zarr"), PLANE)
    assert_same_bits(gpuimg.imread("a.zarr", lazy=True).values, PLANE)


def test_the_images_of_bioformats2raw_are_series():
    root = new_group()
    root.attrs["bioformats2raw.layout"] = 3
    for number in range(11):
        add_image(root.create_group(str(number)), PLANE + number, name=f"scene {number}")
    with pytest.warns(gpuimg.GpuimgWarning, match="holds 11 images"):
        assert_same_bits(gpuimg.imread("a.zarr"), PLANE)
    assert_same_bits(gpuimg.imread("a.zarr", series=2), PLANE + 2)
    assert_same_bits(gpuimg.imread("a.zarr", series="scene 10"), PLANE + 10)


def test_a_plates_fields_are_series():
    root, wells = new_group(), ["B/2", "A/10"]
    root.attrs["plate"] = {"wells": [{"path": well} for well in wells]}
    for number, path in enumerate(wells):
        well = root.create_group(path)
        well.attrs["well"] = {"images": [{"path": "0"}, {"path": "1"}]}
        for field in range(2):
            add_image(well.create_group(str(field)), PLANE + 2 * number + field)
    names = [each["name"] for each in gpuimg.list_series("a.zarr")]
    assert names == ["B/2/0", "B/2/1", "A/10/0", "A/10/1"]
    assert_same_bits(gpuimg.imread("a.zarr", series="A/10/0"), PLANE + 2)
    assert_same_bits(gpuimg.imread("a.zarr/A/10", series=1), PLANE + 3)
    shutil.rmtree("a.zarr/B")
    with pytest.warns(gpuimg.GpuimgWarning, match="such as B/2"):
        assert len(gpuimg.list_series("a.zarr")) == 2


def sample():
    facts = {"spacing": (2, 0.5, 0.5), "unit": "um", "origin": (1, 2, 3)}
    pixels = noise((2, 3, 70, 2100), "uint16")
    return gpuimg.array(pixels, axes="czyx", channel_names=["DAPI", "GFP"], **facts)


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize(("shards", "files"), [(True, 2), ((3, 35, 1000), 12), (False, 34)])
def test_version_0_5_with_shards(lazy, shards, files):
    image = sample()
    gpuimg.imwrite("a.tif", image)
    source = gpuimg.imread("a.tif", lazy=True, chunks=(3, 70, 512)) if lazy else image
    for _ in range(2):
        gpuimg.imwrite("a.zarr", source, version="0.5", shards=shards)
    assert_same_bits(gpuimg.imread("a.zarr"), image)
    assert sum(path.is_file() for path in Path("a.zarr/0/c").rglob("*")) == files
    assert gpuimg.imread("a.zarr").origin == (1, 2, 3)


@pytest.mark.parametrize("version", ["0.4", "0.5"])
@pytest.mark.ome_libraries
def test_labels_lie_in_their_image(version):
    image = sample()
    labels = gpuimg.label(image[0] > 60_000)
    gpuimg.imwrite("a.zarr", image, version=version)
    for name in ("nuclei", "cells", "nuclei"):
        gpuimg.imwrite(f"a.zarr/labels/{name}", labels.get())
    back = gpuimg.imread("a.zarr/labels/nuclei")
    assert (back.axes, back.spacing, back.origin) == ("zyx", image.spacing, image.origin)
    assert_same_bits(back, labels)
    assert_same_bits(gpuimg.imread("a.zarr"), image)
    names = [each["name"] for each in gpuimg.list_series("a.zarr/labels")]
    assert names == ["nuclei", "cells"]
    group = need("zarr").open_group("a.zarr", mode="r")
    assert_same_bits(group["labels/cells/2"][0], labels[:, ::4, ::4])
    models = need(f"ome_zarr_models.v{version.replace('.', '')}")
    assert models.Image.from_zarr(group).labels is not None
    models.ImageLabel.from_zarr(group["labels/cells"])


@pytest.mark.parametrize(
    ("name", "pixels", "options", "cause"),
    [
        ("a.zarr/labels/a", PLANE[1:], {}, "do not fit their image"),
        ("a.zarr/labels/a", PLANE / 2, {}, "whole numbers"),
        ("a.zarr/labels/a", PLANE, {"version": "0.5"}, "version of their image"),
        ("b.zarr", PLANE, {"version": "0.4", "shards": True}, "no shards"),
        ("b.zarr", PLANE, {"version": "0.3"}, "version must be"),
        ("b.zarr", PLANE, {"shards": (4,)}, "length for each"),
        ("b.tif", PLANE, {"shards": True}, r"are for \.zarr"),
    ],
)
def test_refusals_leave_nothing_behind(name, pixels, options, cause):
    gpuimg.imwrite("a.zarr", PLANE)
    before = sorted(Path().rglob("*"))
    with pytest.raises(gpuimg.ArgumentError, match=cause):
        gpuimg.imwrite(name, pixels, **options)
    assert sorted(Path().rglob("*")) == before


def test_plain_arrays_in_a_group():
    group = new_group(3)
    add_array(group.create_group("raw"), np.stack([PLANE] * 2), dimension_names=["c", "y", "x"])
    assert gpuimg.imread("a.zarr").axes == "cyx"
