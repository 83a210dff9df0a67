"""The axes and the calibration of TIFF files, as microscopes and scripts write them."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest
import tifffile
from support.images import assert_same_bits, noise

import gpuimg

pytestmark = pytest.mark.filterwarnings("error::gpuimg.GpuimgWarning")

STACK = noise((5, 20, 36), "uint16")
OME = '<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06"'


def calibration(name="a.tif", **options):
    image = gpuimg.imread(name, **options)
    return image.spacing and pytest.approx(image.spacing), image.unit


@pytest.mark.parametrize("letter", "RMJ")
@pytest.mark.parametrize("compression", [None, "zlib"])
def test_positions_are_series(letter, compression):
    movie = noise((5, 2, 9, 11), "uint16")
    tifffile.imwrite("a.tif", movie, metadata={"axes": f"T{letter}YX"}, compression=compression)
    listed = [(each["series"], each["axes"], each["shape"]) for each in gpuimg.list_series("a.tif")]
    assert listed == [(0, "tyx", (5, 9, 11)), (1, "tyx", (5, 9, 11))]
    assert_same_bits(gpuimg.imread("a.tif", series=1), movie[:, 1])
    with pytest.warns(gpuimg.GpuimgWarning, match="holds 2 images"):
        assert_same_bits(gpuimg.imread("a.tif"), movie[:, 0])
    assert_same_bits(gpuimg.imread("a.tif", axes="tzyx"), movie)


def test_an_axis_of_another_kind_is_z_only_with_a_warning():
    tifffile.imwrite("a.tif", STACK, metadata={"axes": "HYX"})
    with pytest.warns(gpuimg.GpuimgWarning, match="'lifetime', read here as z"):
        assert gpuimg.imread("a.tif").axes == "zyx"
    assert gpuimg.imread("a.tif", axes="tyx").axes == "tyx"
    tifffile.imwrite("a.tif", STACK, metadata={"axes": "EYX"})
    assert gpuimg.imread("a.tif").axes == "cyx"


@pytest.mark.parametrize("count", [3, 4])
def test_planes_that_tifffile_saved_as_colours(count):
    planar = {"photometric": "rgb", "planarconfig": "separate"}
    tifffile.imwrite("a.tif", STACK[:count], **planar)
    with pytest.warns(gpuimg.GpuimgWarning, match="saved as colours"):
        assert gpuimg.imread("a.tif").axes == "zyx"
    assert_same_bits(gpuimg.imread("a.tif", channel=2), STACK[2])
    tifffile.imwrite("a.tif", STACK[:count], software="a camera", metadata=None, **planar)
    assert gpuimg.imread("a.tif").axes == "cyx"


@pytest.mark.parametrize("options", [{}, {"compression": "zlib"}, {"metadata": None}])
def test_appended_planes_are_a_stack(options):
    for plane in STACK:
        tifffile.imwrite("a.tif", plane, append=True, **options)
    assert_same_bits(gpuimg.imread("a.tif"), STACK)
    assert_same_bits(gpuimg.imread("a.tif", axes="tyx", time=3), STACK[3])
    if "metadata" not in options:
        assert_same_bits(gpuimg.imread("a.tif", series=2), STACK[2])


@pytest.mark.parametrize("compression", ["zlib", "jpeg"])
@pytest.mark.parametrize("lazy", [False, True])
def test_many_appended_planes_are_not_listed_again_for_each(compression, lazy, monkeypatch):
    with tifffile.TiffWriter("a.tif") as tiff:
        for plane in noise((40, 20, 36), "uint8"):
            tiff.write(plane, compression=compression)
    expected, opened, open_tiff = tifffile.imread("a.tif", key=range(40)), [], tifffile.TiffFile
    monkeypatch.setattr(tifffile, "TiffFile", lambda path: opened.append(path) or open_tiff(path))
    assert_same_bits(np.asarray(gpuimg.imread("a.tif", lazy=lazy)), expected)
    assert len(opened) == 2


def test_appended_stacks_are_a_movie_on_request():
    for stack in (STACK, STACK + 1):
        tifffile.imwrite("a.tif", stack, append=True)
    assert_same_bits(gpuimg.imread("a.tif", axes="tzyx"), np.stack([STACK, STACK + 1]))


@pytest.mark.parametrize(
    "options",
    [
        {"tile": (16, 32)},
        {"tile": (16, 16), "compression": "zlib", "predictor": True, "byteorder": ">"},
        {"rowsperstrip": 3, "compression": "lzw"},
        {"tile": (16, 16), "compression": "jpeg"},
    ],
)
@pytest.mark.parametrize("axes", ["ZYX", "ZYXS", "ZSYX"])
def test_parts_of_tiles_and_strips(options, axes):
    pixels = noise([{"Z": 2, "Y": 37, "X": 45, "S": 3}[name] for name in axes], "uint8")
    colours = {"photometric": "rgb", "planarconfig": 1 + (axes == "ZSYX")} if "S" in axes else {}
    tifffile.imwrite("a.tif", pixels, metadata={"axes": axes}, **options, **colours)
    expected = tifffile.imread("a.tif")
    picks = {"channel": 1} if "S" in axes else {}
    expected = expected.take(1, axes.index("S")) if picks else expected
    assert_same_bits(gpuimg.imread("a.tif", **picks), expected)
    assert_same_bits(gpuimg.imread("a.tif", lazy=True, chunks=(1, 7, 20), **picks).values, expected)


@pytest.mark.parametrize("layout", [{"compression": "zlib"}, {"tile": (16, 16)}, {}])
def test_fewer_strips_than_promised(layout):
    tifffile.imwrite("a.tif", noise((32, 32), "uint8"), metadata=None, rowsperstrip=8, **layout)
    with Path("a.tif").open("ab") as file:
        file.write(bytes(5000))
    with tifffile.TiffFile("a.tif", mode="r+") as tiff:
        tiff.pages[0].tags["ImageLength"].overwrite(64)
    with pytest.raises(gpuimg.FileError, match="cut short"):
        gpuimg.imread("a.tif")


def write_members():
    uuid, planes = "urn:uuid:00000000-0000-4000-8000-00000000000{}".format, ""
    for z, plane in enumerate(STACK):
        link = f'<BinaryOnly MetadataFile="set.companion.ome" UUID="{uuid(9)}"/>'
        text = f'{OME} UUID="{uuid(z)}">{link}</OME>'
        tifffile.imwrite(f"z{z}.ome.tif", plane, description=text, metadata=None)
        planes += (
            f'<TiffData FirstZ="{z}" IFD="0" PlaneCount="1">'
            f'<UUID FileName="z{z}.ome.tif">{uuid(z)}</UUID></TiffData>'
        )
    sizes = " ".join(
        f'Size{n}="{size}"' for n, size in zip("TCZYX", (1, 1, 5, 20, 36), strict=True)
    )
    Path("set.companion.ome").write_text(
        f'{OME} UUID="{uuid(9)}"><Image ID="Image:0" Name="µ"><Pixels ID="Pixels:0" {sizes} '
        'DimensionOrder="XYZCT" Type="uint16" PhysicalSizeX="0.5" PhysicalSizeY="0.5" '
        f'PhysicalSizeZ="2"><Channel ID="Channel:0:0"/>{planes}</Pixels></Image></OME>\r\n',
        encoding="utf-8-sig",
    )


@pytest.mark.parametrize("name", ["z3.ome.tif", "set.companion.ome", "."])
def test_any_member_of_an_image_gives_all_of_it(name):
    write_members()
    assert_same_bits(gpuimg.imread(name), STACK)
    assert calibration(name) == ((2, 0.5, 0.5), "um")
    assert_same_bits(gpuimg.imread(name, lazy=True, chunks=(2, 9, 36)).values, STACK)


def test_a_missing_member_or_companion_is_named():
    write_members()
    Path("z1.ome.tif").unlink()
    with pytest.raises(gpuimg.FileError, match="planes are missing"):
        gpuimg.imread("z3.ome.tif")
    Path("set.companion.ome").unlink()
    with pytest.warns(gpuimg.GpuimgWarning, match=r"set\.companion\.ome, which describes it"):
        assert_same_bits(gpuimg.imread("z3.ome.tif"), STACK[3])


def test_each_ome_image_has_its_own_calibration():
    with tifffile.TiffWriter("a.ome.tif") as tiff:
        for name, size in (("left", 0.5), ("right", 0.25)):
            facts = {"Name": name, "PhysicalSizeX": size, "PhysicalSizeY": size, "axes": "TYX"}
            tiff.write(STACK, metadata=facts | {"Plane": {"DeltaT": [1, 4, 7, 10, 13]}})
    assert calibration("a.ome.tif", series="right") == ((0.25, 0.25), "um")
    assert gpuimg.imread("a.ome.tif", series=0).frame_interval == 3


@pytest.mark.parametrize(
    ("options", "facts", "expected"),
    [
        ({"resolution": (4, 2)}, {"unit": "um", "spacing": 3}, ((3, 0.5, 0.25), "um")),
        ({"resolution": (1, 1)}, {"unit": "nm", "spacing": 3}, ((3, 1, 1), "nm")),
        ({"resolution": (4, 4)}, {"spacing": [1, 2, 3]}, (None, None)),
        ({}, {"unit": "um"}, (None, None)),
        ({}, {f"PhysicalSize{name}": 2 for name in "XYZ"}, ((2, 2, 2), "um")),
        (
            {"resolution": (2e4, 2e4), "resolutionunit": "CENTIMETER"},
            {"unit": "um", "spacing": 3},
            ((3, 0.5, 0.5), "um"),
        ),
    ],
)
def test_calibration_in_tifffiles_description(options, facts, expected):
    tifffile.imwrite("a.tif", STACK, metadata=facts, **options)
    assert calibration() == expected


@pytest.mark.parametrize(
    ("unit", "tag", "resolution", "expected"),
    [
        ("um", "CENTIMETER", 20_000, ((0.5, 0.5), "um")),
        ("um", "CENTIMETER", 2, ((0.5, 0.5), "um")),
        ("cm", "CENTIMETER", 20, ((0.05, 0.05), "cm")),
        ("cm", "CENTIMETER", 28.35, (None, None)),
        ("inch", "INCH", 64, (None, None)),
        ("inch", "INCH", 50_800, ((0.5, 0.5), "um")),
    ],
)
def test_imagejs_unit_beside_that_of_the_tag(unit, tag, resolution, expected):
    header = f"ImageJ=1.51\nimages=5\nframes=5\nunit={unit}\nfinterval=2\ntunit=min\n"
    tags = {"resolution": (resolution, resolution), "resolutionunit": tag}
    tifffile.imwrite("a.tif", STACK, description=header, metadata=None, **tags)
    assert calibration() == expected
    assert gpuimg.imread("a.tif").frame_interval == 120


def metaseries(state, z):
    facts = {
        "spatial-calibration-state": ("bool", state),
        "spatial-calibration-x": ("float", 0.65),
        "spatial-calibration-y": ("float", 0.7),
        "spatial-calibration-units": ("string", "um"),
        "z-position": ("float", z),
    }
    props = "".join(f'<prop id="{n}" type="{t}" value="{v}"/>' for n, (t, v) in facts.items())
    return f"<MetaData><PlaneInfo>{props}</PlaneInfo></MetaData>"


@pytest.mark.parametrize(("state", "expected"), [("on", (1.5, 0.7, 0.65)), ("off", None)])
def test_metaseries(state, expected):
    with tifffile.TiffWriter("a.tif") as tiff:
        for z, plane in enumerate(STACK):
            text = metaseries(state, 100 + 1.5 * z)
            tiff.write(plane, description=text, software="MetaSeries", metadata=None)
    assert calibration()[0] == expected


def test_electron_microscopes_and_slide_scanners():
    fei = "[Scan]\r\nPixelWidth=2.5e-009\r\nPixelHeight=3e-009\r\n"
    tifffile.imwrite("a.tif", STACK[0], metadata=None, extratags=[(34682, "s", 0, fei, True)])
    assert calibration(unit="nm") == ((3, 2.5), "nm")
    zeiss = "0\r\nAP_IMAGE_PIXEL_SIZE\r\nImage Pixel Size = 2.5 nm\r\n"
    tifffile.imwrite("a.tif", STACK[0], metadata=None, extratags=[(34118, "s", 0, zeiss, True)])
    assert calibration() == ((2.5, 2.5), "nm")
    aperio = "Aperio Image Library v12\r\n36x20 [0,0 36x20] (16x16)|AppMag = 20|MPP = 0.499"
    tifffile.imwrite("a.tif", STACK[0], description=aperio, metadata=None, tile=(16, 16))
    assert calibration() == ((0.499, 0.499), "um")


@pytest.mark.parametrize(("size", "expected"), [(0.325, ((0.325, 0.325), "um")), (0, (None, None))])
def test_micro_manager_overrules_its_resolution_tags(size, expected):
    facts = [(51123, "s", 0, json.dumps({"PixelSizeUm": size}), True)]
    tags = {"resolution": (1e4, 1e4), "resolutionunit": "CENTIMETER"}
    tifffile.imwrite("a.tif", STACK[0], metadata=None, extratags=facts, **tags)
    assert calibration() == expected


def test_a_damaged_calibration_does_not_cost_the_pixels():
    tifffile.imwrite("a.tif", STACK, metadata={"PhysicalSizeX": "unknown"})
    with pytest.warns(gpuimg.GpuimgWarning, match="calibration in .* is damaged"):
        assert_same_bits(gpuimg.imread("a.tif"), STACK)


def write_ndtiff(planes):
    """Takes the place and the metadata of each plane."""
    summary = json.dumps({"PixelSize_um": 0.5, "GridPixelOverlapX": 6, "GridPixelOverlapY": 4})
    header = struct.pack("<5I", 483729, 3, 0, 2355492, len(summary)) + summary.encode()
    # A width, a length and Micro-Manager's tag; the index alone says where the planes are.
    tags = struct.pack(
        "<H" + 3 * "HHII", 3, 256, 4, 1, 36, 257, 4, 1, 20, 51123, 2, len(summary), 28
    ) + bytes(4)
    data, index = b"II*\0" + struct.pack("<I", 8 + len(header)) + header + tags, b""
    for number, (place, facts) in enumerate(planes):
        key, text, pixels = json.dumps(place), json.dumps(facts), (STACK[0] + number).tobytes()
        index += struct.pack("<I", len(key)) + key.encode() + struct.pack("<I", 5) + b"a.tif"
        index += struct.pack("<8I", len(data), 36, 20, 1, 0, len(data) + len(pixels), len(text), 0)
        data += pixels + text.encode()
    Path("a.tif").write_bytes(data)
    Path("NDTiff.index").write_bytes(index)


def test_a_sparse_ndtiff_grid_has_only_the_tiles_that_were_taken():
    write_ndtiff(
        (
            {"row": row, "column": column, "z": z, "channel": channel},
            {"ZPosition_um_Intended": 2.0 * z},
        )
        for row, column in [(1, -1), (0, 2)]
        for z in (1, -1, 0)
        for channel in ("GFP", "DAPI")
    )
    assert [each["origin"] for each in gpuimg.list_series(".")] == [(0, 0, 30), (0, 8, -15)]
    tile = gpuimg.imread(".", series=1, channel="DAPI")
    assert tile.spacing == (2, 0.5, 0.5)
    assert_same_bits(tile, np.stack([STACK[0] + number for number in (3, 5, 1)]))


def test_an_ndtiff_that_was_stopped_early_says_so():
    places = [{"time": time, "channel": channel} for time in (0, 1) for channel in (0, 1)]
    write_ndtiff((place, {"ElapsedTime-ms": 500 * place["time"]}) for place in places[:3])
    with pytest.warns(gpuimg.GpuimgWarning, match="only 3 of an image's 4 planes"):
        movie = gpuimg.imread(".")
    assert (movie.axes, movie.frame_interval, movie[1, 1].max()) == ("tcyx", 0.5, 0)
