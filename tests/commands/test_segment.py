import csv

import numpy as np
import pytest
import tifffile
from imageio import v3 as iio
from scipy import ndimage

import gpuimg
from gpuimg._tools.commands import main

NUCLEI = gpuimg.sample_nuclei((90, 100), count=9)
FEWER = gpuimg.sample_nuclei((90, 100), count=4)


@pytest.fixture
def segment(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main(["segment", "--device", "cpu", *map(str, arguments)])
        output, errors = capsys.readouterr()
        assert (status == 0) == (errors == "")
        return errors or [int(line) for line in output.split()]

    return run


def test_labels_are_written_and_counted(device, segment):
    tifffile.imwrite("a $(b) 'c'.tif", NUCLEI, byteorder=">")
    assert segment("a $(b) 'c'.tif", "-o", "labels.tif", "--device", device.selector) == [9]
    labels = tifffile.imread("labels.tif")
    assert labels.dtype == np.uint32
    np.testing.assert_array_equal(labels, ndimage.label(labels, np.ones((3, 3)))[0])
    assert NUCLEI[labels > 0].mean() > 4 * NUCLEI[labels == 0].mean()


def test_real_images(segment, test_data):
    assert segment(test_data / "blobs.tif") == [62]
    assert segment(test_data / "blobs.gif", "--invert") == [62]
    assert "--channel, from 0 to 2" in segment(test_data / "bbbc022.tif")
    assert len(segment(test_data / "migration.tif", "--axes", "tyx")) == 48


def test_an_unnamed_stack_is_a_volume(segment):
    stack = gpuimg.sample_nuclei((30, 40, 50), count=6)
    tifffile.imwrite("stack.tif", stack)
    np.save("stack.npy", stack)
    assert segment("stack.tif", "-o", "labels.tif") == segment("stack.npy") == [6]
    assert tifffile.imread("labels.tif").shape == stack.shape


def test_time_and_channels_are_never_taken_for_depth(segment):
    frames = np.array([[NUCLEI, FEWER], [FEWER, FEWER], [NUCLEI, NUCLEI]])
    tifffile.imwrite("movie.tif", frames, imagej=True, metadata={"axes": "TCYX"})
    assert "--channel" in segment("movie.tif")
    assert "only 0 to 1" in segment("movie.tif", "--channel", 2)
    assert segment("movie.tif", "--channel", 0, "-o", "labels.tif") == [9, 4, 9]
    with tifffile.TiffFile("labels.tif") as tiff:
        assert (tiff.series[0].axes, tiff.asarray().max((1, 2)).tolist()) == ("TYX", [9, 4, 9])


def test_colour_needs_a_choice_unless_it_is_grey(segment):
    many, few = (NUCLEI // 16).astype(np.uint8), (FEWER // 16).astype(np.uint8)
    iio.imwrite("grey.png", np.dstack([many] * 3))
    iio.imwrite("colour.png", np.dstack([many, few, few]))
    assert segment("grey.png") == [9]
    assert "--channel" in segment("colour.png")
    assert segment("colour.png", "--channel", 1) == [4]


def test_bad_files_are_named(segment, tmp_path):
    tifffile.imwrite("whole.tif", np.stack([NUCLEI] * 5), imagej=True, metadata={"axes": "ZYX"})
    whole = (tmp_path / "whole.tif").read_bytes()
    contents = {"cut.tif": whole[: len(whole) // 2], "header.tif": whole[:6], "empty.tif": b""}
    for name, content in (contents | {"notes.png": b"not a picture"}).items():
        (tmp_path / name).write_bytes(content)
        assert f"gpuimg: error: cannot read {name}: " in segment(name)
    assert "absent.tif: No such file" in segment("absent.tif")


def test_a_failure_loses_nothing(segment, tmp_path):
    tifffile.imwrite("cells.tif", NUCLEI)
    (tmp_path / "labels.tif").write_text("earlier")
    (tmp_path / "folder.tif").mkdir()
    assert "is the input" in segment("cells.tif", "-o", "./cells.tif")
    assert "sigma" in segment("cells.tif", "-o", "labels.tif", "--sigma", -1)
    assert "no folder" in segment("cells.tif", "-o", "absent/labels.tif")
    assert "must end in .tif" in segment("cells.tif", "-o", "labels.jpg")
    assert "cannot write" in segment("cells.tif", "-o", "folder.tif")
    assert (tmp_path / "labels.tif").read_text() == "earlier"
    np.testing.assert_array_equal(tifffile.imread("cells.tif"), NUCLEI)
    assert len(list(tmp_path.iterdir())) == 3


def test_methods_split_touching_objects_and_the_table_has_units(segment, tmp_path):
    y, x = np.indices((50, 70))
    pair = sum(1000 * np.exp(-((((y - 25) ** 2 + (x - at) ** 2) / 130) ** 2)) for at in (24, 46))
    tifffile.imwrite("pair.tif", np.uint16([pair, pair]), imagej=True, metadata={"axes": "TYX"})
    assert segment("pair.tif") == [1, 1]
    assert segment("pair.tif", "--method", "voronoi-otsu", "--spot-sigma", 3) == [2, 2]
    sizes = ["--spacing", 0.5, 0.5, "--unit", "=um", "--diameter", 11]
    assert segment("pair.tif", *sizes, "--table", "cells.csv") == [2, 2]
    rows = list(csv.DictReader((tmp_path / "cells.csv").read_text().splitlines()))
    assert [(row["frame"], row["label"]) for row in rows] == [(t, n) for t in "01" for n in "12"]
    assert (float(rows[0]["centroid-0"]), rows[0]["unit"]) == (12.5, "'=um")
    assert segment("pair.tif", "--method", "nuclei") == [2, 2]
    assert segment("pair.tif", "--method", "nuclei", "--threshold", 1e6) == [0, 0]
    assert "--diameter" in segment("pair.tif", "--method", "threshold", "--diameter", 9)
    assert "must end in .csv" in segment("pair.tif", "--table", "cells.xlsx")
