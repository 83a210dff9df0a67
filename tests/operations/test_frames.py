"""Time points, channels and colours."""

import numpy as np
import pytest
from support.images import assert_same_bits, noise

import gpuimg
from gpuimg._base import progress as _progress

PIXELS = np.array(
    [[gpuimg.sample_nuclei((30, 40), 1 + t + c, seed=t) for c in range(2)] for t in range(3)]
)


def movie():
    return gpuimg.array(PIXELS, axes="tcyx", spacing=(0.5, 0.5), unit="um")


def test_tables_are_joined(device):
    labels = gpuimg.gauss_otsu_labeling(movie(), outline_sigma=1)
    table = gpuimg.measure(labels, movie(), properties=["area", "intensity_max"])
    assert list(table)[:3] == ["frame", "channel", "label"]
    assert np.bincount(2 * table["frame"] + table["channel"]).tolist() == [1, 2, 2, 3, 3, 4]
    last = gpuimg.measure(labels[2, 1], movie()[2, 1], properties=["area", "intensity_max"])
    for name, column in last.items():
        np.testing.assert_array_equal(table[name][-4:], column)


def test_one_channels_labels_measure_all_channels_and_fixed_labels_all_frames():
    labels = gpuimg.gauss_otsu_labeling(movie()[:, 0], outline_sigma=1)
    table = gpuimg.measure(labels, movie(), properties="intensity_max")
    assert list(table) == ["frame", "label", "intensity_max-0", "intensity_max-1", "unit"]
    assert table["intensity_max-1"][0] == PIXELS[0, 1][labels[0].get() == 1].max()
    fixed = gpuimg.measure(labels[0], movie()[:, 1], properties="intensity_max")
    assert (
        fixed["intensity_max"].tolist()
        == PIXELS[:, 1][:, labels[0].get() == 1].max(axis=1).tolist()
    )
    assert "frame" in gpuimg.neighbor_graph(labels)
    with pytest.raises(gpuimg.ArgumentError, match="does not fit the frames"):
        gpuimg.measure(labels[:2], movie())


def test_a_users_function(device):
    def work(frame, mask, *, factor):
        return frame.get() * mask.get() * factor, {"top": frame.max()}, frame.min()

    images, table, lows = gpuimg.map_frames(work, movie(), (movie() > 900)[:, 0], factor=2)
    assert (images.axes, images.spacing, images.device) == ("tcyx", (0.5, 0.5), device)
    assert_same_bits(images, PIXELS * (PIXELS > 900)[:, :1] * 2)
    assert table["top"].tolist() == PIXELS.max(axis=(2, 3)).ravel().tolist()
    assert_same_bits(lows, PIXELS.min(axis=(2, 3)))
    assert gpuimg.map_frames(np.ndim, PIXELS[0]) == 3
    with pytest.raises(gpuimg.ArgumentError, match="different kinds"):
        gpuimg.map_frames(lambda frame: frame[frame > 900], movie())


def test_colours_are_never_taken_for_x(device):
    rgb = gpuimg.array(noise((7, 9, 3), "uint8"), axes="yxs", spacing=(2, 1))
    blurred = gpuimg.gaussian_blur(rgb, sigma_x=1, sigma_y=2)
    assert (blurred.axes, blurred.spacing) == ("yxs", (2, 1))
    assert_same_bits(blurred[..., 1], gpuimg.gaussian_blur(rgb[..., 1], sigma_x=1, sigma_y=2))
    views = rgb[::2], rgb.mean(axis=-1), rgb.transpose(2, 0, 1), rgb * 2
    assert [(v.axes, v.spacing) for v in views] == [
        ("yxs", (4, 1)),
        ("yx", (2, 1)),
        ("cyx", (2, 1)),
        ("yxs", (2, 1)),
    ]


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_shows_only_when_it_takes_long(monkeypatch, capsys, is_terminal):
    pytest.importorskip("tqdm", reason="missing: tqdm")
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    monkeypatch.delitem(_progress.sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(_progress, "PATIENCE_SECONDS", 1000)
    gpuimg.sobel(movie())
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(_progress, "PATIENCE_SECONDS", 0)
    gpuimg.sobel(movie())
    shown = capsys.readouterr().err
    assert "sobel" in shown and ("6/6" if is_terminal else "6 of 6") in shown
    assert ("\r" in shown) == is_terminal
