"""Sites that several files make up, and files that hold several images."""

import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
import tifffile
from support.batches import counts, nuclei, put, table
from support.processes import need

import gpuimg
from gpuimg._tools.batch import patterns

GUID = "66923EBB-9960-4952-8955-D1721D112EE2"


def cells(name, path="out/images.csv"):
    return [row[name] for row in table(path)]


@pytest.mark.parametrize(
    ("pattern", "name", "fields"),
    [
        (
            "imagexpress",
            f"my_plate_E08_s12_w2{GUID}.tif",
            "plate=my_plate well=E08 site=12 channel=w2",
        ),
        (
            "imagexpress",
            "TimePoint_3/ZStep_10/p_AB01_w11.TIF",
            "time=3 z=10 plate=p well=AB01 channel=w11",
        ),
        ("imagexpress", f"ZStep_0/p_A01{GUID}.tif", "projection=0 plate=p well=A01"),
        ("imagexpress", "A01_s1_w1_z4.tif", "well=A01 site=1 channel=w1 z=4"),
        ("imagexpress", "cells_A01.tif", None),
        ("opera", "r02c11f03p04-ch1sk12fk1fl1.tiff", "well=B11 site=3 z=4 channel=ch1 time=12"),
        ("opera", "r32c48f01p01-ch02t03.tiff", "well=AF48 site=1 z=1 channel=ch02 time=3"),
        (
            "cellvoyager",
            "p_1_C03_T0002F004L01A03Z05C02.tif",
            "plate=p_1 well=C03 time=2 site=4 timeline=1 z=5 channel=C02",
        ),
        ("{drug}/{row}{col}_{c}*.tif", "a b/C4_405nm.tif", "well=C04 drug=a b channel=405"),
        ("{sample}_{channel}.tif", "007_gfp.tif", "sample=007 channel=gfp"),
        (r"(?P<well>\w+)-t(?P<t>\d+)\.png", "A1-t07.png", "well=A1 time=7"),
    ],
)
def test_what_names_say(pattern, name, fields):
    match = patterns.matched(patterns.compiled(pattern), Path("/data", name))
    assert (match and " ".join(f"{key}={value}" for key, value in match.fields.items())) == fields


def test_a_real_imagexpress_plate(gpuimg_command, test_data):
    folder = test_data / "formats/imagexpress"
    gpuimg_command("segment", folder, "-o", "out", "--channel", 0, "--measure-channels", "w2")
    assert (cells("well"), cells("site")) == (["E07"] * 2 + ["E08"] * 2, ["1", "2"] * 2)
    assert all("_w1" in name for name in cells("file"))
    first, second = (gpuimg.imread(next(folder.glob(f"*E08_s2_w{n}[!_]*"))) for n in (1, 2))
    truth = gpuimg.measure(gpuimg.gauss_otsu_labeling(first, outline_sigma=1), second)
    rows = [row for row in table() if (row["well"], row["site"]) == ("E08", "2")]
    assert [float(row["intensity_mean-w2"]) for row in rows] == truth["intensity_mean"].tolist()
    assert [float(row["area"]) for row in rows] == truth["area"].tolist()
    assert "--pattern imagexpress" in gpuimg_command("segment", folder, "-o", "each")
    assert sorted(cells("channel", "each/images.csv")) == sorted(["w1", "w2", "w3"] * 4)


def opera(column, z, channel, time):
    return f"plate/r02c0{column}f01p{z:02}-ch{channel}sk{time}fk1fl1.tiff"


@pytest.mark.parametrize("given", ["plate", "plate.tar.gz"])
def test_planes_channels_and_times_are_put_in_order(gpuimg_command, given):
    movie = np.random.default_rng(0).integers(0, 999, (2, 2, 11, 3, 4), np.uint16)
    Path("plate").mkdir()
    for time, channel, z in np.ndindex(movie.shape[:3]):
        for column in (1, 2):
            tifffile.imwrite(
                opera(column, z + 1, channel + 1, time + 9),
                movie[time, channel, z] + column,
                photometric="minisblack",
            )
    with tarfile.open("plate.tar.gz", "w:gz") as archive:
        for path in sorted(Path("plate").iterdir(), key=lambda path: path.name[::-1]):
            archive.add(path, path.name)
    Path("flow.py").write_text(
        "def workflow(image): return image, {'names': str(image.channel_names)}"
    )
    gpuimg_command("run", "flow.py", given, "-o", "out", "--pattern", "opera")
    assert cells("well") == ["B01", "B02"] and cells("names") == ["('ch1', 'ch2')"] * 2
    whole = gpuimg.imread(next(Path("out/images").rglob("r02c02*")))
    assert whole.axes == "tczyx" and np.array_equal(whole, movie + 2)


def test_a_missing_file_shifts_no_channel_or_plane(gpuimg_command):
    for column, z, channel in np.ndindex(4, 3, 2):
        put(opera(column + 1, z + 1, channel + 1, 1), channel + 1)
    for z in (1, 2, 3):
        Path(opera(1, z, 1, 1)).unlink()
    Path(opera(2, 2, 2, 1)).unlink()
    Path(opera(3, 3, 2, 1)).unlink()
    put("plate/overview.tif", 1)
    command = ["segment", "plate", "-o", "out", "--channel", 1, "--spacing", 1, 1, 1]
    said = gpuimg_command(*command, status=1)
    assert "channel ch2, time 1, z 2 is missing" in said and "left out: 'overview.tif'" in said
    assert "fewer planes or time points than others: 'r02c03" in said
    assert cells("count") == ["2", "", "2", "2"]
    put(opera(2, 2, 2, 1), 2)
    assert "1 images to do" in gpuimg_command(*command)


def test_fields_in_an_input_and_names_that_are_not_told_apart(gpuimg_command):
    for name in ("A1_dapi_x", "A1_gfp_x", "B2_dapi_x", "B2_dapi_y"):
        put(f"plate/{name}.tif", 2)
    command = ["segment", "plate/{well}_{channel}_*.tif", "-o", "out", "--channel", "dapi"]
    assert "does not tell these files apart" in gpuimg_command(*command, status=1)
    assert cells("well") == ["A1", "B2"] and cells("count") == ["2", ""]
    for pattern, cause in [
        ("a.tif", "names no field"),
        ("(?P<a>", "not valid"),
        ("{a}.png", "fits none"),
    ]:
        assert cause in gpuimg_command(
            "segment", "plate", "-o", "new", "--pattern", pattern, status=1
        )
    assert not Path("new").exists()


def write_series(name, *numbers):
    with tifffile.TiffWriter(name, ome=True) as file:
        for count in numbers:
            file.write(np.asarray(nuclei(count)), metadata={"Name": f"tile {count}"})


def test_every_series_is_an_image(gpuimg_command):
    Path("plate").mkdir()
    write_series("plate/tiles.tif", 1, 2, 3)
    for _ in range(3):
        tifffile.imwrite("plate/appended.tif", np.asarray(nuclei(4)), append=True)
    with tarfile.open("plate/old.tar", "w") as archive:
        archive.add("plate/tiles.tif", "tiles.tif")
    for shard in ("0/2", "1/2"):
        gpuimg_command("segment", "plate", "-o", "out", "--shard", shard)
    tiles = {f"{place}tiles.tif/{n}": n + 1 for place in ("", "old.tar/") for n in range(3)}
    assert counts() == tiles | {"appended.tif": 4}
    assert cells("series_name")[-3:] == ["tile 1", "tile 2", "tile 3"]
    write_series("plate/tiles.tif", 4, 1)
    assert "'tiles.tif/2'" in gpuimg_command("segment", "plate", "-o", "out")
    assert cells("count")[-2:] == ["4", "1"]


def test_real_files_with_several_series_or_members(gpuimg_command, test_data):
    Path("plate").mkdir()
    shutil.copytree(test_data / "formats/multifile", "plate/multi")
    names = ["PR2729*", "xyz__*", "labeled_positions_1", "bf2raw*"]
    others = [next((test_data / "formats").glob(name)) for name in names]
    Path("flow.py").write_text("def workflow(image): return {'shape': str(image.shape)}")
    gpuimg_command("run", "flow.py", *others, "-o", "others")
    assert len(cells("shape", "others/images.csv")) == 4 + 2 + 3 + 2
    for given in ("plate", "plate/multi/multifile-Z3.ome.tiff", "plate"):
        gpuimg_command("run", "flow.py", given, "-o", "out")
        assert (cells("file"), cells("shape")) == (["multi/multifile-Z1.ome.tiff"], ["(5, 24, 18)"])
    Path("plate/multi/multifile-Z4.ome.tiff").touch()
    assert "1 images to do" in gpuimg_command("run", "flow.py", "plate", "-o", "out")


def test_every_field_of_an_ome_zarr_plate(gpuimg_command):
    root = need("zarr").open_group("p.zarr", mode="w", zarr_format=2)
    root.attrs["plate"] = {"wells": [{"path": well} for well in ("B/2", "C/10", "D/1")]}
    for count, well in enumerate(["B/2", "C/10"], 1):
        root.create_group(well).attrs["well"] = {"images": [{"path": "0"}, {"path": "1"}]}
        for field in range(2):
            gpuimg.imwrite("field.zarr", nuclei(count + 2 * field))
            Path("field.zarr").rename(f"p.zarr/{well}/{field}")
    assert "lists D/1/0, which is missing" in gpuimg_command(
        "segment", "p.zarr", "-o", "out", status=1
    )
    assert counts() == {
        "p.zarr/B/2/0": 1,
        "p.zarr/B/2/1": 3,
        "p.zarr/C/10/0": 2,
        "p.zarr/C/10/1": 4,
    }
    assert (cells("well")[1:3], cells("site")[1:3]) == (["B02", "C10"], ["1", "0"])
