"""The benchmark's logic. No test here looks at how long anything takes."""

import json
import sys
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from scipy import fft, ndimage, signal

import gpuimg
from gpuimg._engine import ImageLike, LabelsLike, MaskLike, Reach, operation
from gpuimg._engine.record import RECORDS
from gpuimg._operations import everything
from gpuimg._tools.bench import cases, device_peers, libraries, scenes, survey, timing
from gpuimg._tools.bench.agreement import exact
from gpuimg._tools.bench.contenders import League
from gpuimg._tools.bench.races import running
from gpuimg._tools.bench.races.pictures import Scene
from gpuimg._tools.bench.races.race import PEERS, Race
from gpuimg._tools.commands import main

TINY = ["--megapixels", "0.02", "--seconds", "0"]


@pytest.mark.slow_on_gpu
def test_every_case_is_checked_and_timed(device, tmp_path, capsys):
    peers = ["--peer", "sci", "--peer", "numpy", "--peer", "cupy"]
    arguments = ["bench", *TINY, *peers, "--device", device.selector]
    assert main([*arguments, "--json", str(tmp_path / "figures.json")]) == 0
    results = json.loads((tmp_path / "figures.json").read_text())["results"]
    assert len(results) == (42 if device.is_gpu else 21)
    assert all(entry["seconds"] for result in results for entry in result["timings"])
    alone = [result["case"] for result in results if not result["speedup"]]
    assert device.backend != "cpu" or alone == ["Voronoi-Otsu", "label statistics"]
    assert "| whole script, 254×256 " in capsys.readouterr().out


class Careless(libraries.Library):
    name = "careless"

    def blur(self, image, sigma):
        return image

    def otsu(self, image, *others):
        return np.zeros_like(image)

    median = top_hat = disc_minimum = blur
    add = project = warp = distances = watershed = voronoi_otsu = statistics = otsu
    mode = sphere_maximum = box_maximum = mean = variance = grow = expand = percentile = otsu
    measure = keep_large = transpose = nonzero = segment = otsu
    fft = convolve = deconvolve = otsu

    def shift(self, reference, moving):
        return np.zeros(2)

    def label(self, mask):
        return mask

    def script(self, image):
        raise RuntimeError("out of order")


@pytest.mark.parametrize(
    "case", cases.choose(None, 0.06, primitives=True), ids=lambda case: case.name
)
def test_a_wrong_result_is_not_timed(case):
    cpu = gpuimg.get_device()
    (result,) = timing.run_case(case, [League(cpu, libraries.Gpuimg(cpu), [Careless()])], 0)
    assert result.ours.seconds
    assert result.peers[0].failure
    assert (result.peers[0].seconds, result.speedup) == (None, None)


@pytest.fixture
def cupy(monkeypatch):
    """NumPy and SciPy under CuPy's names. That tries the adapter's arithmetic, but not CuPy."""

    def distances(mask, *, float64_distances):
        return ndimage.distance_transform_edt(mask)

    library = SimpleNamespace(**vars(np), asnumpy=np.asarray, cuda=mock.MagicMock())
    filters = SimpleNamespace(**vars(ndimage) | {"distance_transform_edt": distances})
    monkeypatch.setitem(sys.modules, "cupy", library)
    monkeypatch.setitem(sys.modules, "cupyx.scipy.ndimage", filters)
    monkeypatch.setitem(sys.modules, "cupyx.scipy.fft", fft)
    monkeypatch.setitem(sys.modules, "cupyx.scipy.signal", signal)
    return device_peers.Cupy(gpuimg.get_device())


def test_the_adapter_for_cupy_agrees_on_every_case(cupy):
    cpu = gpuimg.get_device()
    league = League(cpu, libraries.Gpuimg(cpu), [cupy])
    results = [timing.run_case(case, [league], 0)[0] for case in cases.choose(None, 0.02, True)]
    assert [(r.case, peer.failure) for r in results for peer in r.peers if peer.failure] == []
    assert sum(bool(result.speedup) for result in results) == 33


def test_resident_figures_are_held_to_the_targets(gpu, tmp_path, capsys):
    arguments = ["bench", *TINY, "--device", gpu.selector, "--peer", "none", "--resident"]
    assert main([*arguments, "--case", "adding", "--json", str(tmp_path / "figures.json")]) == 0
    (row,) = json.loads((tmp_path / "figures.json").read_text())["results"]
    assert row["clock"] == ("device events" if gpu.backend == "cuda" else "host clock")
    assert row["bytes_moved"] == 3 * 2 * 145**2
    moved_in_a_second = row["bytes_moved"] / row["timings"][0]["seconds"]
    assert row["bandwidth_share"] == pytest.approx(moved_in_a_second / row["copy_bandwidth"])
    assert "the target of 70% is" in capsys.readouterr().out


def test_an_interrupted_run_keeps_its_figures(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(libraries.Gpuimg, "project", mock.Mock(side_effect=KeyboardInterrupt))
    arguments = ["bench", *TINY, "--device", "cpu", "--peer", "numpy"]
    arguments += ["--case", "adding", "--case", "projection", "--json", str(tmp_path / "f.json")]
    assert main(arguments) == 130
    (row,) = json.loads((tmp_path / "f.json").read_text())["results"]
    assert row["case"] == "adding two images"
    assert "| adding two images " in capsys.readouterr().out


def test_a_large_scene_repeats_a_small_one():
    large = scenes.Scenes(17)
    for name in ("plane", "stack"):
        image, tile = getattr(large, name), getattr(large.sample, name)
        assert 16.5 < image.size / 2**20 < 21
        assert np.array_equal(image[len(tile) + 1, ..., : tile.shape[-1]][:9], tile[1][:9])


def test_an_unknown_case_lists_the_known_ones(capsys):
    assert main(["bench", "--case", "nothing"]) == 1
    assert "labelling 3D" in capsys.readouterr().err


def test_the_survey_has_a_row_for_each_function(capsys):
    assert main(["bench", "--all", *TINY, "--device", "cpu", "--case", "top_hat"]) == 0
    copies, races, summary = capsys.readouterr().out.split("\n\n")
    rows = [line.strip("| ").split(" | ") for line in copies.splitlines()[2:]]
    assert [row[0] for row in rows] == ["top_hat_box", "top_hat_sphere"]
    assert all(len([*map(float, row[1:])]) == 6 for row in rows)
    assert "| top_hat_sphere (4) of noise, float32 16×56×56 |" in races
    assert summary.startswith("The geometric mean of 18 rows is ")


def test_the_survey_leaves_out_what_needs_more_than_images():
    names = {record.name for record in survey.operations()}
    assert {"sobel", "add_images", "watershed", "measure"} <= names
    assert not {"convolve", "draw_box", "evaluate", "multiply_matrix", "imshow"} & names


def test_the_survey_picks_each_picture_by_its_role():
    largest = set()

    @operation(result=None, reach=Reach.ARRAY)
    def spy(a: LabelsLike, b: ImageLike, c: MaskLike, d: MaskLike | None = None):
        largest.add((a.dtype.name, bool(b.max() > 100), int(c.max()), d))

    survey.run([RECORDS.pop(spy)], 0.02)
    assert largest == {("uint32", True, 1, None)}


def test_the_benchmarks_namespace_holds_the_public_operations():
    """A module of one family could hide a function of another."""
    public = {name: getattr(gpuimg, name) for name in dir(gpuimg) if name[0] != "_"}
    ours = {n: f for n, f in public.items() if f.__module__.startswith("gpuimg._operations.")}
    assert len(ours) > 400
    assert [name for name in ours if getattr(everything, name, None) is not ours[name]] == []


@pytest.mark.parametrize("race", running.RACES, ids=lambda race: race.name)
def test_each_peer_of_a_race_agrees_with_gpuimg_on_some_scene(race):
    """An adapter that is wrong would drop its peer from the race, and flatter us."""
    peers, agreeing = running.installed_peers(None), set()
    assert len(peers) == len(PEERS)
    for scene in race.scenes:
        heat = running.Heat(race, scene, next(iter(race.settings), None), peers)
        if not agreeing >= heat.peers.keys():
            agreeing |= heat.trial(scene.shape(1 / 16)).keys()
    stacks_only = all(scene.axes == 3 for scene in race.scenes)
    assert agreeing == {peer.name for peer in race.peers if peer.takes_stacks or not stacks_only}


def test_a_peer_that_is_wrong_or_refuses_is_not_raced():
    race = Race(
        "flip", [Scene("noise", "uint8")], exact, gpuimg.flip,
        numpy=lambda np, a: np.flip(a), scipy=lambda ndi, a: a, edt=lambda edt, a: 1 / 0,
    )  # fmt: skip
    (row,) = running.rows([race], running.installed_peers(None), 0.02, 0)
    assert row.speedup == row.peers["NumPy"] / row.seconds
    assert row.absent["SciPy"] == "its result differs"
    assert row.absent["edt"].startswith("it refuses: ZeroDivisionError")


def test_every_function_of_the_survey_can_be_called(monkeypatch, capsys):
    monkeypatch.setattr(survey, "_seconds", lambda call: 1 + (call() is None))
    monkeypatch.setattr(survey, "_DTYPES", ["uint16"])
    survey.run(survey.operations(), 0.01)
    rows = capsys.readouterr().out
    for name in ("segment_cells", "relate", "detect_spots", "resize", "threshold_hysteresis"):
        assert f"| {name} | 1.0 | 1.0 |" in rows
