"""What a workflow may return, and the tables that come of it."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage
from support.batches import counts, nuclei, put, table
from support.processes import need, on, run

import gpuimg
from gpuimg._io.tables import Sheet, write_table
from gpuimg._tools.batch import quality


@pytest.fixture
def returning(gpuimg_command):
    """Runs a workflow on images of 2, 3 and 5 nuclei, and gives the rows of each table."""
    for count in (2, 3, 5):
        put(f"plate/{count}.tif", count)

    def tables(expression, *options):
        Path("flow.py").write_text(
            "import gpuimg as g, numpy as np\n"
            "def workflow(image):\n"
            "    nuclei = g.gauss_otsu_labeling(image, outline_sigma=1)\n"
            f"    return {expression}\n"
        )
        gpuimg_command("run", "flow.py", "plate", "-o", "out", *options)
        return {path.stem: len(table(path)) for path in Path("out").glob("*.csv")}

    return tables


@pytest.mark.parametrize(
    ("expression", "rows"),
    [
        ("{'nuclei': nuclei, 'edges': g.sobel(image), 'wide': image.astype('u4')}", {"table": 10}),
        ("{'nuclei': nuclei, 'first': (nuclei == 1).astype('u4')}", {"nuclei": 10, "first": 3}),
        ("{'a': g.measure(nuclei), 'b': g.measure(nuclei == 1)}", {"a": 10, "b": 3}),
        ("{'a': {'x': [1, 2]}, 'b': {'y': [3, 4]}, 'z': 5}", {"table": 6, "a": 6, "b": 6}),
        ("{'a': {'x': [1, 2]}, 'b': {'y': range(nuclei.max())}}", {"a": 6, "b": 10}),
        ("g.measure(nuclei), g.measure(nuclei == 1)", {"table": 10, "table_2": 3}),
        ("{'labels': nuclei, 'table': g.measure(nuclei == 1)}", {"table": 3}),
        ("nuclei, image.max()", {"table": 3, "labels": 10}),
        ("{'../images': {'x': [1]}, 'images': {'x': [1, 2]}}", {"_images": 3, "images_table": 6}),
    ],
)
def test_each_table_is_joined_on_its_own(returning, expression, rows):
    assert returning(expression) == rows | {"images": 3}


@pytest.mark.parametrize(
    "points",
    [
        "g.centroids_of_labels(nuclei)",
        "g.centroids_of_labels(nuclei).astype('u4')",
        "np.asarray(g.centroids_of_labels(nuclei))[::-1].T.astype(int)",
    ],
)
def test_a_point_list_is_a_table_of_places(returning, points):
    assert returning(points) == {"table": 10, "images": 3} and not Path("out/labels").exists()
    for count in (2, 3, 5):
        image = gpuimg.imread(f"plate/{count}.tif")
        truth = gpuimg.measure(gpuimg.gauss_otsu_labeling(image, outline_sigma=1))
        for name in ("centroid-0", "centroid-1"):
            found = [float(row[name]) for row in table() if row["file"] == f"{count}.tif"]
            np.testing.assert_allclose(found, truth[name], atol=0.5)


def test_the_table_of_images_has_a_row_for_each(gpuimg_command):
    sharp = np.asarray(nuclei(3))
    pictures = {
        "blurred": ndimage.gaussian_filter(sharp, 2),
        "empty": np.zeros_like(sharp),
        "saturated": np.minimum(2 * sharp, 4095),
        "sharp": sharp,
    }
    Path("plate").mkdir()
    for name, pixels in pictures.items():
        gpuimg.imwrite(f"plate/{name}.tif", pixels)
    Path("plate/unreadable.tif").write_text("junk")
    gpuimg_command("segment", "plate", "-o", "out", "--table", "out/all.parquet", status=1)
    images = need("pandas").read_parquet("out/images.parquet")
    assert (
        images["status"].tolist() == ["done"] * 4 + ["failed"]
        and "cannot read" in images["error"][4]
    )
    assert images["count"][:4].tolist() == [3, 0, 3, 3]
    assert images["focus"][3] > 1.2 * images["focus"][0] > images["focus"][1] == 0
    assert images["saturation"][:4].tolist() == [0, 0, (pictures["saturated"] == 4095).mean(), 0]


@pytest.mark.parametrize("shape", [(200, 200), (1500, 1400), (2, 2, 700, 600)])
def test_focus_follows_blur_but_neither_noise_nor_brightness(shape):
    random = np.random.default_rng(0)
    scene = np.float32(ndimage.gaussian_filter(random.normal(size=shape), 4, axes=(-2, -1)) > 0)

    def focus(sigma, noise, gain=1):
        blurred = ndimage.gaussian_filter(scene, sigma, axes=(-2, -1))
        return quality.focus(
            gpuimg.array(
                gain * (blurred + random.normal(3, noise, shape)), axes="tzyx"[-len(shape) :]
            )
        )

    assert focus(1, 0) > 1.3 * focus(3, 0.05)
    assert focus(1, 0.05, gain=70) == pytest.approx(focus(1, 0), rel=0.05)


def test_any_image_has_its_figures_and_a_picture(gpuimg_command, device):
    Path("plate").mkdir()
    pictures = {
        "x": np.arange(5, dtype="i1"),
        "yx": np.full((1, 1), np.nan),
        "zyx": np.ones((2, 1, 900), bool),
        "yxs": np.arange(24, dtype="u1").reshape(2, 4, 3),
        "tczyx": np.full((2, 2, 2, 3, 5), np.inf),
    }
    for axes, pixels in pictures.items():
        gpuimg.imwrite(f"plate/{axes}.tif", pixels, axes=axes)
    Path("flow.py").write_text("def workflow(image): return (image > 2).astype('u4')")
    command = ["run", "flow.py", "plate", "-o", "out", "--device", device.selector]
    run("-m", "gpuimg", *command, env=on(device))
    gpuimg_command("report", "out")
    assert Path("out/report.html").read_text().count("/9j/4") == len(pictures) + 1


def test_properties_and_other_channels(gpuimg_command):
    Path("plate").mkdir()
    stack = np.stack([np.full((40, 44), 7, np.uint16), nuclei(2), np.full((40, 44), 9, np.uint16)])
    gpuimg.imwrite("plate/a.tif", gpuimg.array(stack, axes="cyx", channel_names=["a", "dapi", "b"]))
    options = ["--channel", "dapi", "--properties", "solidity,intensity_mean", "--measure-channels"]
    gpuimg_command("segment", "plate", "-o", "out", *options, "b", 0)
    assert list(table()[0]) == [
        *["file", "label", "solidity", "intensity_mean-b", "intensity_mean-0", "format_version"]
    ]
    assert (table()[1]["intensity_mean-b"], table()[1]["intensity_mean-0"]) == ("9.0", "7.0")
    assert {"focus", "focus-b", "saturation-0"} <= table("out/images.csv")[0].keys()
    for lazy in ([], ["--lazy"]):
        gpuimg_command("segment", "plate/a.tif", "--table", "a.csv", *lazy, *options, "all")
        assert [row["intensity_mean-2"] for row in table("a.csv")] == ["9.0"] * 2


def test_a_lazy_workflow(returning):
    assert returning("{'nuclei': nuclei, 'edges': g.sobel(image)}", "--lazy") == {
        "table": 10,
        "images": 3,
    }
    assert counts() == {"2.tif": 2, "3.tif": 3, "5.tif": 5}
    assert gpuimg.imread("out/edges/2.tif.edges.zarr").spacing == (0.5, 0.5)


def test_cells_are_printed_as_python_would_read_them(tmp_path):
    random = np.random.default_rng(0)
    floats = random.integers(0, 2**64, 70_000, np.uint64).view(float)
    floats[:6] = [np.nan, np.inf, -np.inf, -0.0, 12, 1e16]
    columns = {
        "a,b": floats,
        "single": np.float32(random.random(len(floats))),
        "whole": floats.view(np.int64),
        "large": floats.view(np.uint64),
        "flag": floats.view(np.int64) > 0,
        "text": random.choice(["", 'a "b"', "c,\nd", "µ"], len(floats)),
    }
    write_table(tmp_path / "a.csv", Sheet([*columns, "absent"], lambda: [columns]))
    expected = io.StringIO()
    csv.writer(expected).writerows(zip(*(each.tolist() for each in columns.values()), strict=True))
    with (tmp_path / "a.csv").open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == [*columns, "absent", "format_version"]
    for row, own in zip(rows, csv.reader(io.StringIO(expected.getvalue())), strict=True):
        assert [*map(repr, map(float, row[:2])), *row[2:]] == [*own, "", "1"]
    assert [row[0] for row in rows[:5]] == ["nan", "inf", "-inf", "-0.0", "12.0"]
