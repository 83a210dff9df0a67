"""Files as other programs write them."""

import functools
import http.server
import struct
import threading

import imagecodecs
import numpy as np
import pytest
import tifffile
from imageio import v3 as iio
from PIL import Image
from support.images import assert_same_bits, noise

import gpuimg

STACK = noise((5, 20, 36), "uint16")
MOVIE = noise((2, 5, 3, 20, 36), "uint16")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"byteorder": ">"},
        {"bigtiff": True},
        {"compression": "lzw", "predictor": True},
        {"compression": "zlib", "tile": (16, 16)},
        {"metadata": None, "compression": "packbits"},
    ],
)
def test_tiff_encodings(options):
    tifffile.imwrite("a.tif", STACK, **options)
    image = gpuimg.imread("a.tif")
    assert (image.axes, image.spacing) == ("zyx", None)
    assert_same_bits(image, STACK)
    assert_same_bits(gpuimg.imread("a.tif", lazy=True, chunks=(2, 7, 20)).values, STACK)


@pytest.mark.parametrize("options", [{"imagej": True}, {"ome": True, "compression": "lzw"}])
def test_hyperstacks_are_reordered_and_picked_from(options):
    tifffile.imwrite("a.tif", MOVIE, metadata={"axes": "TZCYX"}, **options)
    for picks, axes, expected in [
        ({}, "tczyx", MOVIE.swapaxes(1, 2)),
        ({"channel": 2}, "tzyx", MOVIE[:, :, 2]),
        ({"time": -1, "channel": 0}, "zyx", MOVIE[1, :, 0]),
    ]:
        assert gpuimg.imread("a.tif", **picks).axes == axes
        assert_same_bits(gpuimg.imread("a.tif", **picks), expected)
        assert_same_bits(gpuimg.imread("a.tif", lazy=True, **picks).values, expected)
    with pytest.raises(gpuimg.ArgumentError, match="no channel 3, only 0 to 2"):
        gpuimg.imread("a.tif", channel=3)


def test_axes_overrule_the_file():
    np.save("a.npy", MOVIE[0])
    with pytest.raises(gpuimg.ArgumentError, match=r"axes of a\.npy are unclear"):
        gpuimg.imread("a.npy")
    assert_same_bits(gpuimg.imread("a.npy", axes="ZCYX"), MOVIE[0].swapaxes(0, 1))
    for axes in ("zyx", "zzyx", "qzyx"):
        with pytest.raises(gpuimg.ArgumentError, match="unclear"):
            gpuimg.imread("a.npy", axes=axes)


@pytest.mark.parametrize(
    ("unit", "expected"),
    [("micron", "um"), ("\\u00B5m", "um"), ("um", "um"), ("nm", "nm"), ("pixel", None)],
)
def test_imagej_calibration(unit, expected):
    tifffile.imwrite(
        "a.tif",
        STACK,
        imagej=True,
        resolution=(4, 2),
        metadata={"axes": "ZYX", "unit": unit, "spacing": 3},
    )
    image = gpuimg.imread("a.tif")
    assert (image.spacing, image.unit) == ((3, 0.5, 0.25), expected)
    assert gpuimg.imread("a.tif", axes="tyx").spacing == (0.5, 0.25)


@pytest.mark.parametrize(
    ("resolution", "unit", "size"),
    [
        (50_800, "INCH", 0.5),
        (20_000, "CENTIMETER", 0.5),
        (72, "INCH", None),
        (28.35, "CENTIMETER", None),
        (1, "CENTIMETER", None),
        (5, "NONE", None),
        (26, "INCH", None),
        (64, "INCH", None),
        (600, "INCH", None),
        (1200, "INCH", None),
        (1000, "CENTIMETER", 10),
    ],
)
def test_resolution_tags(resolution, unit, size):
    tifffile.imwrite("a.tif", STACK[0], resolution=(resolution,) * 2, resolutionunit=unit)
    assert gpuimg.imread("a.tif").spacing == (size and (size, size))


def test_ome_units_are_brought_together_and_no_depth_is_invented():
    sizes = {"axes": "ZYX", "PhysicalSizeX": 250, "PhysicalSizeXUnit": "nm", "PhysicalSizeY": 0.5}
    tifffile.imwrite("a.ome.tif", STACK, metadata=sizes | {"PhysicalSizeZ": 2})
    assert gpuimg.imread("a.ome.tif").spacing == (2000, 500, 250)
    assert gpuimg.imread("a.ome.tif", unit="um").spacing == (2, 0.5, 0.25)
    tifffile.imwrite("a.ome.tif", STACK, metadata=sizes)
    with pytest.warns(gpuimg.GpuimgWarning, match="only some of its axes"):
        assert gpuimg.imread("a.ome.tif").spacing is None


def test_palettes_colours_and_animations():
    plane, rgb = noise((8, 9), "uint8"), noise((8, 9, 3), "uint8")
    tifffile.imwrite("lut.tif", plane, colormap=noise((3, 256), "uint16"))
    assert_same_bits(gpuimg.imread("lut.tif"), plane)
    for name in ("rgb.png", "rgb.tif"):
        iio.imwrite(name, rgb)
        assert gpuimg.imread(name).axes == "yxs"
        assert_same_bits(gpuimg.imread(name)[..., 1], gpuimg.imread(name, channel=1))
    iio.imwrite("movie.gif", np.stack([plane, 255 - plane]), is_batch=True)
    assert gpuimg.imread("movie.gif").axes == "tyx"
    assert_same_bits(gpuimg.imread("movie.gif", time=1), 255 - plane)
    iio.imwrite("a.jpg", np.full((8, 9), 77, np.uint8), dpi=(72, 72))
    assert (gpuimg.imread("a.jpg").max(), gpuimg.imread("a.jpg").spacing) == (77, None)


def paletted(indices, palette):
    picture = Image.frombytes("P", indices.shape[::-1], indices.tobytes())
    picture.putpalette(palette.tobytes())
    picture.save("a.png")
    return palette[indices]


def test_a_palette_gives_ids_or_intensities_unless_it_packs_a_photograph():
    scattered, ramp = noise((256, 3), "uint8"), np.outer(range(256), [0, 1, 0]).astype("u1")
    labels, busy = noise((6, 7), "uint8").repeat(9, 0).repeat(9, 1), noise((40, 50), "uint8")
    for indices, palette in [(busy, ramp), (labels % 4, scattered[:4]), (labels, scattered)]:
        colours = paletted(indices, palette)
        assert_same_bits(gpuimg.imread("a.png"), indices)
    assert_same_bits(gpuimg.imread("a.png", axes="yxs"), colours)
    assert_same_bits(gpuimg.imread("a.png", channel="blue"), colours[..., 2])
    colours = paletted(busy, scattered)
    assert_same_bits(gpuimg.imread("a.png"), colours)
    assert_same_bits(gpuimg.imread("a.png", axes="yx"), busy)


def test_sixteen_bit_colours_keep_their_bits(tmp_path):
    deep = noise((8, 9, 3), "uint16")
    (tmp_path / "a.png").write_bytes(imagecodecs.png_encode(deep))
    assert_same_bits(gpuimg.imread("a.png"), deep)


def test_a_folder_is_a_stack_in_natural_order(tmp_path):
    for number, plane in zip([1, 2, 10, 11, 100], STACK, strict=True):
        tifffile.imwrite(f"z{number}.tif", plane)
    (tmp_path / "._z1.tif").write_text("left by macOS")
    (tmp_path / "notes.txt").write_text("text")
    assert_same_bits(gpuimg.imread("."), STACK)
    assert gpuimg.imread(".", axes="tyx").axes == "tyx"
    tifffile.imwrite("z3.tif", STACK[0, 1:])
    with pytest.raises(gpuimg.FileError, match=r"z3\.tif: it is \(19, 36\)"):
        gpuimg.imread(".")


def test_one_of_several_series_is_chosen_aloud():
    for plane in (STACK[0], STACK[1, :7]):
        tifffile.imwrite("a.tif", plane, append=True)
    with pytest.warns(gpuimg.GpuimgWarning, match="holds 2 images"):
        assert_same_bits(gpuimg.imread("a.tif"), STACK[0])
    assert_same_bits(gpuimg.imread("a.tif", series=1), STACK[1, :7])


@pytest.mark.parametrize("name", ["a.tif", "a.ome.tif", "pages.tif", "a.png", "a.jpg", "a.npy"])
def test_a_file_that_is_cut_short_is_named(tmp_path, name):
    if name == "pages.tif":
        tifffile.imwrite(name, STACK, metadata=None, compression="lzw")
    elif name.endswith("tif"):
        gpuimg.imwrite(name, STACK)
    else:
        np.save(name, STACK) if name == "a.npy" else iio.imwrite(name, noise((60, 60), "uint8"))
    whole = (tmp_path / name).read_bytes()
    for length in (0, 6, 100, *range(len(whole) // 9, 8 * len(whole) // 9, 97)):
        (tmp_path / name).write_bytes(whole[:length])
        with pytest.raises(gpuimg.FileError, match=f"cannot read {name}: ."):
            gpuimg.imread(name)
    with pytest.raises(FileNotFoundError, match="absent"):
        gpuimg.imread("absent.tif")


@pytest.mark.parametrize("compression", [None, "zlib"])
def test_a_header_that_claims_a_huge_image_is_refused(tmp_path, compression):
    tifffile.imwrite("a.tif", STACK[0], metadata=None, compression=compression)
    with tifffile.TiffFile("a.tif") as tiff, (tmp_path / "a.tif").open("r+b") as file:
        for tag in ("ImageWidth", "ImageLength", "RowsPerStrip"):
            file.seek(tiff.pages[0].tags[tag].valueoffset)
            file.write(struct.pack("<I", 3_000_000))
    with pytest.raises(gpuimg.FileError, match="its header"):
        gpuimg.imread("a.tif")


def test_addresses(tmp_path):
    for name in ("a b.tif", "a.zarr"):
        gpuimg.imwrite(name, STACK, spacing=(2, 1, 1), unit="um")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        root = f"http://127.0.0.1:{server.server_port}"
        for name in ("a%20b.tif?raw=true", "a.zarr"):
            image = gpuimg.imread(f"{root}/{name}")
            assert image.spacing == (2, 1, 1)
            assert_same_bits(image, STACK)
        with pytest.raises(gpuimg.FileError, match=r"absent\.tif: HTTP Error 404"):
            gpuimg.imread(f"{root}/absent.tif")
        server.shutdown()


def test_real_images(test_data):
    assert_same_bits(
        255 - gpuimg.imread(test_data / "blobs.gif").get(), gpuimg.imread(test_data / "blobs.tif")
    )
    for name, axes, dtype in [
        ("bbbc022", "cyx", "uint16"),
        ("migration", "zyx", "uint16"),
        ("platynereis_labels", "zyx", "int32"),
    ]:
        image = gpuimg.imread(test_data / f"{name}.tif")
        assert (image.axes, image.dtype) == (axes, dtype)
