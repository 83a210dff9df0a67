"""What is computed when, and what is held meanwhile."""

import weakref

import dask
import dask.array as da
import numpy as np
import pytest
import xarray
from support import standin
from support.images import assert_same_bits, noise
from support.processes import run_code

import gpuimg


class Watched:
    """A Dask array that counts its chunks: those made, and the most alive at once."""

    def __init__(self, count):
        self.made = self.alive = self.most = 0
        self.data = da.zeros((8 * count, 8), chunks=8).map_blocks(
            self.chunk, meta=np.empty((0, 0), "u1"), name="watched"
        )

    def chunk(self, _):
        pixels = noise((8, 8), "uint8").copy()
        weakref.finalize(pixels, self.freed)
        self.made, self.alive = self.made + 1, self.alive + 1
        self.most = max(self.most, self.alive)
        return pixels

    def freed(self):
        self.alive -= 1


def test_nothing_runs_early_and_no_pass_holds_every_chunk():
    source = Watched(200)
    mask = gpuimg.threshold_otsu(gpuimg.gaussian_blur(source.data, sigma_y=1))
    labels = gpuimg.exclude_small_labels(gpuimg.label(mask & (source.data > 3)), maximum_size=3)
    assert isinstance(labels, da.Array) and source.made == 0
    labels.max().compute(scheduler="synchronous")
    assert source.made <= 4 * 200 and source.most < 40


@pytest.mark.parametrize("counts", [(4, 8), pytest.param((25, 47), marks=pytest.mark.slow)])
def test_the_graph_grows_with_the_chunks(counts):
    tasks = [
        len(gpuimg.gauss_otsu_labeling(da.zeros((16 * n,) * 3, chunks=16)).dask) / n**3
        for n in counts
    ]
    assert tasks[1] <= tasks[0] < 15


def test_refusals_come_at_once_and_name_the_way_out():
    source = Watched(3)
    for call, cause in [
        (lambda a: gpuimg.watershed(a, a), "watershed cannot work chunk by chunk"),
        (gpuimg.push, "compute"),
        (gpuimg.statistics_of_labelled_pixels, "chunk by chunk"),
        (lambda a: gpuimg.gaussian_blur(a, sigma_x=-1), "sigma_x"),
        (lambda a: gpuimg.sobel(a, np.zeros(a.shape)), "no destination"),
        (lambda a: gpuimg.add_images(a, a[1:]), "different shapes"),
        (lambda a: gpuimg.evaluate("a * ramp_x()", a=a), "coordinates"),
        (lambda a: gpuimg.filter_labels(a, where={"perimeter": (1, 2)}), "only by size"),
        (lambda a: gpuimg.imwrite("a.tif", a), "zarr"),
    ]:
        with pytest.raises(gpuimg.GpuimgError, match=cause):
            call(source.data)
    assert source.made == 0


def test_an_object_too_large_to_load_is_refused_but_its_size_is_exact(monkeypatch):
    monkeypatch.setattr("gpuimg._operations.labels._measuring_in_chunks.CHUNK_PIXELS", 1)
    labels = da.ones((40, 40), "uint32", chunks=10)
    assert gpuimg.measure(labels, properties="area")["area"].tolist() == [1600]
    with pytest.raises(
        gpuimg.ArgumentError, match=r"object 1 spans \[40, 40\].*perimeter cannot be merged"
    ):
        gpuimg.measure(labels, properties="perimeter")


def test_from_file_to_file(tmp_path):
    image = gpuimg.array(gpuimg.sample_nuclei((30, 50, 60), 8), spacing=(2, 0.65, 0.65), unit="um")
    gpuimg.imwrite(tmp_path / "a.zarr", image)
    lazy = gpuimg.imread(tmp_path / "a.zarr", lazy=True, chunks=(11, 20, 33))
    gpuimg.imwrite(tmp_path / "b.zarr", gpuimg.gauss_otsu_labeling(lazy))
    labels = gpuimg.imread(tmp_path / "b.zarr")
    assert labels.spacing == image.spacing
    assert_same_bits(labels, gpuimg.gauss_otsu_labeling(image))
    assert gpuimg.array(lazy[3:, 7::2, 1:].compute()).spacing == (2, 1.3, 0.65)
    direct = gpuimg.sobel(da.from_zarr(tmp_path / "a.zarr", "0", chunks=20))
    assert len(direct.dask.layers) == 1
    assert_same_bits(direct.compute(), gpuimg.sobel(image))
    assert_same_bits(gpuimg.absolute(dask.persist(direct)[0]).compute(), gpuimg.sobel(image))


def test_a_data_array_in_memory_brings_its_axes():
    coordinates = {
        "y": ("y", [0, 2], {"units": "micron"}),
        "x": ("x", [0, 500, 1000], {"units": "nm"}),
    }
    result = gpuimg.sobel(xarray.DataArray(np.ones((4, 2, 3)), coordinates, ["time", "y", "x"]))
    assert (result.axes, result.spacing, result.unit) == ("tyx", (2000, 500), "nm")
    with pytest.raises(gpuimg.ArgumentError, match="reorder"):
        gpuimg.sobel(xarray.DataArray(np.ones((4, 2, 3)), dims=["y", "x", "c"]))


def test_a_numpy_image_too_large_for_the_gpu_goes_in_tiles():
    code = """
        image = gpuimg.sample_nuclei((200, 260), 30)
        def job():
            blurred = gpuimg.gaussian_blur(image, sigma_x=1, sigma_y=1)
            labels = gpuimg.label(gpuimg.threshold_otsu(blurred).astype("u4"))
            return blurred, labels, gpuimg.measure(labels, properties="area")["area"]
        tiled = job()
        with gpuimg.device("cpu"):
            print([np.array_equal(*pair) for pair in zip(tiled, job())], type(tiled[1]).__name__)
        try:
            gpuimg.distance_transform(image)
        except MemoryError as error:
            print(error)
        print(gpuimg.push([1, 2]).sum(), gpuimg.get_device().backend)
    """
    lines = run_code(code, standin.environment(devices=[{"memory": 200_000}])).stdout.splitlines()
    assert (lines[0], lines[2]) == ("[True, True, True] ndarray", "3.0 cuda")
    assert all(words in lines[1] for words in ("cannot allocate", "are free", "in tiles"))
