"""What gpuimg writes, read by gpuimg and by others."""

import functools
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from support.images import DTYPES, noise
from support.processes import need

import gpuimg
from gpuimg._io.writing import write_result

FORMATS = ["tif", "ome.tif", "ome.zarr"]
LENGTHS = {"t": 2, "c": 3, "z": 4, "y": 5, "x": 6, "s": 3}


def sample(axes, dtype="uint16", unit="um", lengths=LENGTHS):
    spacing = (2.5, 1 / 3, 0.65)[-len(axes.strip("tcs")) :]
    return gpuimg.array(
        noise([lengths[n] for n in axes], dtype), axes=axes, spacing=spacing, unit=unit
    )


def assert_returns(path, image):
    gpuimg.imwrite(path, image)
    back = gpuimg.imread(path)
    assert (back.axes, back.spacing, back.unit) == (image.axes, image.spacing, image.unit)
    np.testing.assert_array_equal(back, image)
    return back


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("axes", ["x", "yx", "zyx", "cyx", "tyx", "tzyx", "tczyx", "yxs", "tzyxs"])
def test_axes_and_spacing(tmp_path, suffix, axes):
    for dtype in ("uint8", "uint16"):
        assert_returns(tmp_path / f"a.{suffix}", sample(axes, dtype))
    assert_returns(
        tmp_path / f"a.{suffix}", sample(axes, lengths=dict.fromkeys("tczyx", 1) | {"s": 3})
    )


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_types(tmp_path, suffix, dtype):
    back = assert_returns(tmp_path / f"a.{suffix}", sample("zyx", dtype))
    assert back.dtype == dtype or dtype in ("bool", "int8")


@pytest.mark.parametrize("suffix", [*FORMATS, "png"])
def test_units_and_their_absence(device, tmp_path, suffix):
    for unit in ("nm", "um", "mm", None):
        assert assert_returns(tmp_path / f"a.{suffix}", sample("yx", unit=unit)).device == device
    assert_returns(tmp_path / f"a.{suffix}", gpuimg.array(noise((5, 6), "uint8")))


def test_png_changes_no_value(tmp_path):
    assert_returns(tmp_path / "a.png", sample("yxs", "uint8"))
    assert_returns(tmp_path / "a.png", gpuimg.array(np.uint32([[0, 65535]])))
    for image, cause in [
        ([[0, 65536]], "would change"),
        ([[0.5]], "would change"),
        (np.ones((2, 5, 5)), "one plane"),
    ]:
        with pytest.raises(gpuimg.ArgumentError, match=cause):
            gpuimg.imwrite(tmp_path / "a.png", image)
    assert gpuimg.imread(tmp_path / "a.png").max() == 65535


def test_provenance_is_stored(tmp_path):
    for suffix in FORMATS:
        gpuimg.imwrite(tmp_path / f"a.{suffix}", sample("yx"))
    with tifffile.TiffFile(tmp_path / "a.tif") as tiff:
        record = json.loads(tiff.imagej_metadata["Info"])["gpuimg"]
    assert record == {"format": 1, "axes": "yx", "provenance": gpuimg.provenance()}
    assert json.loads((tmp_path / "a.ome.zarr/.zattrs").read_text())["gpuimg"] == record
    assert gpuimg.__version__ in tifffile.tiffcomment(tmp_path / "a.ome.tif")


def test_a_failed_write_keeps_what_was_there(tmp_path):
    def broken(block):
        raise OSError(28, "No space left on device")

    lazy = need("dask.array").ones((4, 4), chunks=2).map_blocks(broken, meta=np.ones((0, 0)))
    image = assert_returns(tmp_path / "a.zarr", sample("yx"))
    with pytest.raises(gpuimg.FileError, match=r"a\.zarr: No space"):
        gpuimg.imwrite(tmp_path / "a.zarr", lazy)
    np.testing.assert_array_equal(gpuimg.imread(tmp_path / "a.zarr"), image)
    assert [path.name for path in tmp_path.iterdir()] == ["a.zarr"]
    (tmp_path / "a.zarr/labels").mkdir()
    with pytest.raises(gpuimg.ArgumentError, match="remove it first"):
        gpuimg.imwrite(tmp_path / "a.zarr", image)
    with pytest.raises(gpuimg.FileError, match="No such file"):
        gpuimg.imwrite(tmp_path / "absent/a.tif", image)


@pytest.mark.ome_libraries
def test_ome_zarrs_own_reader_finds_a_pyramid(tmp_path):
    image = sample("cyx", "uint32", lengths={"c": 2, "y": 9, "x": 2100})
    gpuimg.imwrite(tmp_path / "a.zarr", image)
    (node,) = need("ome_zarr.reader").Reader(need("ome_zarr.io").parse_url(tmp_path / "a.zarr"))()
    assert [level.shape[-1] for level in node.data] == [2100, 1050, 525]
    np.testing.assert_array_equal(node.data[1], image[:, ::2, ::2])
    assert node.metadata["axes"][2] == {"name": "x", "type": "space", "unit": "micrometer"}
    assert node.metadata["coordinateTransformations"][1][0]["scale"] == [1, 2 / 3, 1.3]


@pytest.mark.programs
@pytest.mark.parametrize(
    "write", [gpuimg.imwrite, functools.partial(write_result, are_labels=True)]
)
def test_imagej_opens_uint32_labels_and_its_own_copy_is_read(tmp_path, write):
    jar = Path("/usr/share/java/ij.jar")
    if not (jar.exists() and shutil.which("javac")):
        pytest.skip("missing: ImageJ and Java")
    labels = gpuimg.array(
        70_000 + noise((2, 3, 4, 300, 6), "uint16").astype("u4").repeat(90, -1),
        axes="tczyx",
        spacing=(2, 0.5, 0.25),
        unit="um",
    )
    write(tmp_path / "labels.tif", labels)
    (tmp_path / "Copy.java").write_text("""class Copy { public static void main(String[] names) {
        ij.ImagePlus image = ij.IJ.openImage(names[0]);
        System.out.print(image.getNFrames() + " " + image.getNChannels() + " ");
        System.out.print(image.getNSlices());
        new ij.io.FileSaver(image).saveAsTiff(names[1]);
    }}""")
    files = [tmp_path / name for name in ("Copy.java", "labels.tif", "copy.tif")]
    assert (
        subprocess.check_output(["java", "-Djava.awt.headless=true", "-cp", jar, *files])
        == b"2 3 4"
    )
    copy = gpuimg.imread(tmp_path / "copy.tif")
    assert (copy.axes, copy.spacing, copy.unit) == ("tczyx", (2, 0.5, 0.25), "um")
    np.testing.assert_array_equal(copy, labels)


@pytest.mark.parametrize("dtype", ["u4", "i4", "u2", "bool"])
@pytest.mark.parametrize("shape", [(1, 1), (3, 7, 5), (700, 301), (2, 20_000)])
def test_compressed_labels_keep_runs_of_any_length_and_distance(tmp_path, shape, dtype):
    random = np.random.default_rng(0)
    ids = random.choice([0, 1, 1025, 255, 2**31 - 1, 0x90FF0090], 50_000)
    lengths = np.concatenate([np.arange(1, 400), random.integers(1, 9, len(ids) - 399)])
    labels = np.resize(np.repeat(ids, lengths), shape).astype(dtype)
    write_result(tmp_path / "a.tif", labels, are_labels=True)
    with tifffile.TiffFile(tmp_path / "a.tif") as tiff:
        assert tiff.pages[0].compression == tifffile.COMPRESSION.ADOBE_DEFLATE
        np.testing.assert_array_equal(tiff.asarray().reshape(shape), labels)
