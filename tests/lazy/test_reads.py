"""How often a stored chunk is decoded, and that sharing them changes no pixel."""

import gc
from collections import Counter
from pathlib import Path

import dask
import dask.array as da
import numpy as np
import pytest
import tifffile
from support.batches import table
from support.images import assert_same_bits, noise
from support.processes import need

import gpuimg
from gpuimg._engine.chunked import sharing, sources
from gpuimg._io.ome_zarr import chunks, writing
from gpuimg._io.tiff import pixels as tiff_pixels
from gpuimg._operations.statistics._sketches import Sketch

VOLUME = gpuimg.sample_nuclei((64, 96, 96), 40)


@pytest.fixture(autouse=True)
def _small_chunks(gpuimg_command, monkeypatch):
    monkeypatch.setattr(sources, "CHUNK_PIXELS", 32**3)
    monkeypatch.setattr(sources, "_FEWEST_PART_PIXELS", 1)


@pytest.fixture
def decoded(monkeypatch):
    """By the name of the store, or by a TIFF's plane and rows."""
    counts, chunk, part = Counter(), chunks.ChunkFiles._chunk, tiff_pixels._part_of

    def of_zarr(self, index):
        counts[self._path(index)] += 1
        return chunk(self, index)

    def of_tiff(page, box):
        counts[page.dataoffsets[0], box[0].start] += 1
        return part(page, box)

    monkeypatch.setattr(chunks.ChunkFiles, "_chunk", of_zarr)
    monkeypatch.setattr(tiff_pixels, "_part_of", of_tiff)
    return counts


def store(name, pixels=VOLUME, **options):
    if name.endswith(".tif"):
        tifffile.imwrite(
            name, pixels, compression="zlib", rowsperstrip=32, metadata={"axes": "ZYX"}
        )
    else:
        options = {"chunks": (16, 16, 16), **options}
        need("zarr").create_array(name, data=np.asarray(pixels), **options)


@pytest.mark.parametrize("name", ["a.zarr", "a.tif"])
@pytest.mark.parametrize(
    "options", ["-o labels.zarr", "", "-o labels.zarr --diameter 10", "--properties intensity_mean"]
)
def test_segmenting_and_measuring_decode_each_chunk_three_times(
    gpuimg_command, decoded, name, options
):
    need("zarr")
    store(name)
    count = gpuimg_command("segment", name, "--lazy", "--table", "lazy.csv", *options.split())
    of_labels = [n for key, n in decoded.items() if "labels.zarr" in str(key)]
    assert 2 <= max(decoded.values()) <= 3 and max(of_labels, default=1) == 1
    assert count == gpuimg_command("segment", name, "--table", "whole.csv", *options.split())
    assert table("lazy.csv") == table("whole.csv") != []


@pytest.mark.parametrize("room", [0, 20_000, 1 << 30])
def test_any_room_for_pieces_gives_the_same_pixels(decoded, monkeypatch, room):
    monkeypatch.setattr(sharing, "_room", lambda: room)
    store("a.zarr")

    def steps(image):
        return gpuimg.subtract_images(
            gpuimg.maximum_box(image, None, 1, 9, 20), gpuimg.sobel(image)
        )

    gpuimg.imwrite("b.zarr", steps(gpuimg.imread("a.zarr", lazy=True)))
    assert (max(decoded.values()) == 1) == (room == 1 << 30)
    assert_same_bits(gpuimg.imread("b.zarr"), steps(VOLUME))


def test_nothing_decoded_outlives_a_computation():
    store("a.zarr")
    edges = gpuimg.sobel(gpuimg.imread("a.zarr", lazy=True))
    edges[:4, :4, :4].compute()
    gc.collect()
    assert not sharing._AT_WORK
    need("zarr").open_array("a.zarr")[:] = 7
    assert not edges.compute().any()


@pytest.mark.parametrize("scheduler", ["threads", "synchronous"])
def test_a_wrong_guess_at_otsus_level_is_corrected(monkeypatch, scheduler):
    monkeypatch.setattr(Sketch, "otsu_level", lambda *_: 1.0)
    store("a.zarr")
    with dask.config.set(scheduler=scheduler):
        labels = gpuimg.gauss_otsu_labeling(gpuimg.imread("a.zarr", lazy=True)).compute()
    assert_same_bits(labels.values, gpuimg.gauss_otsu_labeling(VOLUME))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"compressors": None},
        {"compressors": {"name": "gzip", "configuration": {"level": 1}}, "fill_value": 9},
        {"serializer": {"name": "bytes", "configuration": {"endian": "big"}}},
        {"filters": [{"name": "transpose", "configuration": {"order": [2, 1, 0]}}]},
        {"shards": (8, 10, 12)},
        {"chunk_key_encoding": {"name": "v2", "separator": "."}},
        {"zarr_format": 2, "compressors": {"id": "blosc"}, "fill_value": None},
        {"zarr_format": 2, "compressors": {"id": "zlib"}, "order": "F"},
        {"zarr_format": 2, "compressors": {"id": "lz4"}, "dtype": ">u2"},
        {"zarr_format": 2, "compressors": {"id": "bz2"}},
        {
            "zarr_format": 2,
            "compressors": None,
            "chunk_key_encoding": {"name": "v2", "separator": "/"},
        },
    ],
)
def test_chunks_are_read_as_zarr_reads_them(options):
    options = {"shape": (9, 11, 13), "chunks": (4, 5, 6), "dtype": "u2", **options}
    stored = need("zarr").create_array("a.zarr", **options)
    stored[4:] = noise((5, 11, 13), "uint16")
    for lazy in (False, True):
        np.testing.assert_array_equal(gpuimg.imread("a.zarr", lazy=lazy), stored[...])


def test_a_chunk_that_is_cut_short_is_an_error():
    gpuimg.imwrite("a.zarr", VOLUME)
    chunk = Path("a.zarr/0/0/0/0")
    chunk.write_bytes(chunk.read_bytes()[:99])
    with pytest.raises(gpuimg.FileError, match="cut short"):
        gpuimg.imread("a.zarr")


@pytest.mark.parametrize("layout", [{}, {"version": "0.5"}, {"shards": (256, 512)}])
@pytest.mark.parametrize("sides", [(64, 48), (2048, 4096), (301, 5000)])
@pytest.mark.parametrize("is_ours", [False, True])
def test_every_level_of_a_pyramid(monkeypatch, layout, sides, is_ours):
    monkeypatch.setattr(writing, "_OVERVIEW_SIDE", 20 if max(sides) < 100 else 600)
    plane = noise((131, 203) if max(sides) < 100 else (303, 4201), "uint8")
    lazy = da.from_array(plane, sides)
    gpuimg.imwrite("a.zarr", gpuimg.copy(lazy, dtype="u1") if is_ours else lazy, **layout)
    levels = need("zarr").open_group("a.zarr")
    assert len(levels) >= 4
    for name, level in levels.arrays():
        np.testing.assert_array_equal(level[...], plane[:: 2 ** int(name), :: 2 ** int(name)])
