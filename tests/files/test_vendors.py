"""The formats that need an extra, in files made here and in real ones."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest
import tifffile
from support.images import assert_same_bits, noise
from support.processes import need

import gpuimg

pytestmark = pytest.mark.filterwarnings("error::gpuimg.GpuimgWarning")

STACK = noise((5, 9, 11), "uint16")


def assert_reads(name, expected, axes, **options):
    """Whole, and part by part."""
    image = gpuimg.imread(name, **options)
    assert image.axes == axes
    assert_same_bits(image, expected)
    chunks = [length // 2 + 1 for length in image.shape[-len(axes.strip("tcs")) :]]
    assert_same_bits(gpuimg.imread(name, lazy=True, chunks=chunks, **options).values, expected)
    return image


def test_czi_colours_scenes_and_names():
    czi, colours = need("pylibCZIrw.czi"), noise((9, 11, 3), "uint8")
    with czi.create_czi("colour.czi") as file:
        file.write(colours[..., ::-1].copy())
    assert_same_bits(gpuimg.imread("colour.czi"), colours)
    assert_reads("colour.czi", colours[..., 0], "yx", channel="red")
    with czi.create_czi("a.czi") as file:
        for scene, channel, z in np.ndindex(2, 2, 5):
            plane = STACK[z, ..., None] + 2 * scene + channel
            file.write(plane, location=(50 * scene, -7), plane={"C": channel, "Z": z}, scene=scene)
        sizes = {"scale_x": 5e-7, "scale_y": 5e-7, "scale_z": 2e-6}
        file.write_metadata(channel_names={0: "DAPI", 1: "GFP"}, **sizes)
    image = assert_reads("a.czi", STACK + 3, "zyx", series=1, channel="GFP")
    assert image.spacing == pytest.approx((2, 0.5, 0.5))


def write_lif(pixels, dimensions):
    """``dimensions`` are Leica's numbers, in array order. Each step is a millionth of the unit."""
    described = "".join(
        f'<DimensionDescription DimID="{number}" NumberOfElements="{length}" Origin="0" '
        f'Length="{length - 1}e-6" Unit="m" BitInc="0" BytesInc="{stride}"/>'
        for number, length, stride in zip(dimensions, pixels.shape, pixels.strides, strict=True)
    )
    xml = (
        '<LMSDataContainerHeader Version="2"><Element Name="project"><Data><Experiment/></Data>'
        '<Memory Size="0" MemoryBlockID="0"/><Children><Element Name="scan"><Data><Image>'
        '<ImageDescription><Channels><ChannelDescription DataType="0" ChannelTag="0" '
        'Resolution="16" NameOfMeasuredQuantity="" Min="0" Max="65535" Unit="" LUTName="Gray" '
        'IsLUTInverted="0" BytesInc="0" BitInc="0"/></Channels>'
        f"<Dimensions>{described}</Dimensions></ImageDescription></Image></Data>"
        f'<Memory Size="{pixels.nbytes}" MemoryBlockID="1"/><Children/></Element></Children>'
        "</Element></LMSDataContainerHeader>"
    )
    data = struct.pack("<IIBI", 0x70, 5 + 2 * len(xml), 0x2A, len(xml)) + xml.encode("utf-16-le")
    for name, body in (("0", b""), ("1", pixels.tobytes())):
        data += struct.pack("<IIBQBI", 0x70, 16, 0x2A, len(body), 0x2A, 1)
        data += name.encode("utf-16-le") + body
    Path("a.lif").write_bytes(data)


@pytest.mark.parametrize(
    ("pixels", "dimensions", "expected", "axes"),
    [
        (STACK[0], (3, 1), STACK[0, :, None], "zyx"),
        (STACK, (2, 3, 1), STACK.swapaxes(0, 1), "zyx"),
        (STACK, (5, 2, 1), STACK, "cyx"),
        (STACK, (4, 3, 1), STACK[:, :, None], "tzyx"),
    ],
    ids=["xz", "xzy", "wavelengths", "xzt"],
)
def test_lif_scans(pixels, dimensions, expected, axes):
    need("liffile")
    write_lif(pixels, dimensions)
    image = assert_reads("a.lif", expected, axes)
    assert image.spacing == pytest.approx([1] * len(axes.strip("tc")))


def test_hdf5_data_sets_are_series():
    with need("h5py").File("a.h5", "w") as file:
        file["notes"], file["times"] = "text", np.arange(5)
        file.create_dataset("t10/raw", data=STACK, **need("hdf5plugin").LZ4())
        file["t10/raw"].attrs["element_size_um"] = [2, 0.5, 0.5]
        file["t9/classes"] = np.moveaxis(STACK, 0, -1)
        file["t9/classes"].attrs["axistags"] = json.dumps({"axes": [{"key": n} for n in "yxc"]})
    assert [each["name"] for each in gpuimg.list_series("a.h5")] == ["t9/classes", "t10/raw"]
    assert assert_reads("a.h5", STACK, "zyx", series="t10/raw").spacing == (2, 0.5, 0.5)
    assert_reads("a.h5", STACK, "cyx", series=0)


def test_imaris_without_its_padding():
    def describe(group, **facts):
        group.attrs.update({n: np.array(list(str(value)), "S1") for n, value in facts.items()})

    with need("h5py").File("a.ims", "w") as file:
        for time, channel in np.ndindex(2, 2):
            group = file.create_group(
                f"DataSet/ResolutionLevel 0/TimePoint {time}/Channel {channel}"
            )
            group["Data"] = np.pad(STACK + 2 * time + channel, [(0, 3), (0, 7), (0, 5)])
            describe(group, ImageSizeX=11, ImageSizeY=9, ImageSizeZ=5)
        info = file.create_group("DataSetInfo")
        lows, highs = (
            {f"Ext{end}{n}": v for n, v in enumerate(values)}
            for end, values in [("Min", (0, 0, 10)), ("Max", (5.5, 4.5, 20))]
        )
        describe(info.create_group("Image"), Unit="um", **lows, **highs)
        times = {f"TimePoint{n}": f"2024-01-01 10:0{n}:00.000" for n in (1, 2)}
        describe(info.create_group("TimeInfo"), **times)
        for channel, name in enumerate(["DAPI", "GFP"]):
            describe(info.create_group(f"Channel {channel}"), Name=name)
    image = assert_reads("a.ims", np.stack([STACK + 1, STACK + 3]), "tzyx", channel="GFP")
    assert (image.spacing, image.origin) == ((2, 0.5, 0.5), (11, 0.25, 0.25))
    assert image.frame_interval == 60


@pytest.mark.parametrize("name", ["a.mrc", "a.map.gz"])
def test_mrc(name):
    with need("mrcfile").new(name, STACK, "gzip" if name.endswith("gz") else None) as file:
        file.voxel_size = 1.5, 2.5, 4
    image = assert_reads(name, STACK, "zyx")
    assert (image.spacing, image.unit) == ((4, 2.5, 1.5), "A")


@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz"])
def test_nifti(name):
    nibabel, movie = need("nibabel"), np.stack([STACK, STACK + 1])
    file = nibabel.Nifti1Image(movie.T, np.diag([0.5, 0.25, 2, 1]))
    file.header.set_xyzt_units("mm", "msec")
    nibabel.save(file, name)
    image = assert_reads(name, movie, "tzyx")
    assert (image.spacing, image.unit, image.frame_interval) == ((2, 0.25, 0.5), "mm", 0.001)


@pytest.mark.parametrize(
    ("name", "reader"),
    [
        ("a.czi", "pylibCZIrw"),
        ("a.lif", "liffile"),
        ("a.nd2", "nd2"),
        ("a.ims", "h5py"),
        ("a.mrc", "mrcfile"),
        ("a.nii", "nibabel"),
    ],
)
def test_a_file_of_another_kind_is_named(name, reader):
    need(reader)
    Path(name).write_text("<html>Not found</html>")
    with pytest.raises(gpuimg.FileError, match=f"cannot read {name}: ."):
        gpuimg.imread(name)


def test_real_lif_tiles_are_series(test_data):
    path = test_data / "formats/PR2729_frameOrderCombinedScanTypes.lif"
    with need("liffile").LifFile(path) as file:
        dims, pixels = file.images[0].dims, file.images[0].asarray()
    tiles = pixels.transpose([dims.index(name) for name in "MTCZYX"])
    assert len(gpuimg.list_series(path)) == 4
    image = assert_reads(path, tiles[2], "tczyx", series=2)
    assert image.spacing == pytest.approx((6.228, 3.968, 3.968), abs=1e-3)


@pytest.mark.parametrize(
    ("name", "axes", "spacing"),
    [("zstack", "zyx", (6, 0.3234, 0.3234)), ("timelapse", "tyx", (0.325, 0.325))],
)
def test_real_nd2(test_data, name, axes, spacing):
    path = test_data / f"formats/example-{name}.nd2"
    image = assert_reads(path, need("nd2").imread(path), axes)
    assert image.spacing == pytest.approx(spacing, abs=1e-4)


def test_real_czi(test_data):
    path = test_data / "formats/xyz__multiple_images.czi"
    with need("pylibCZIrw.czi").open_czi(str(path)) as file:
        planes = np.stack([file.read(plane={"Z": z}, scene=0)[..., 0] for z in range(2)])
    image = assert_reads(path, planes, "zyx", series=0)
    assert image.spacing == pytest.approx((0.3, 0.1956, 0.1956), abs=1e-4)


def test_real_tiffs(test_data):
    folder = test_data / "formats"
    assert gpuimg.imread(folder / "MetamorphImage.tif").spacing == (0.645, 0.645)
    assert gpuimg.imread(next(folder.glob("imagexpress/*w1E9*"))).spacing == (1.3668, 1.3668)
    stack = next(folder.glob("labeled_positions_1/*.tif"))
    with tifffile.TiffFile(stack) as tiff:
        assert_reads(stack.parent, tiff.pages[1].asarray(), "yx", series="Pos0")
    assert len(gpuimg.list_series(folder / "ndtiffv3.0_stitched_test")) == 2
    members = np.stack([tifffile.imread(p, key=0) for p in sorted(folder.glob("multifile/*.tiff"))])
    assert_reads(folder / "multifile/multifile-Z2.ome.tiff", members, "zyx", spacing=(1, 1, 1))
