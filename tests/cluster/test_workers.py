"""Real distributed workers on this machine."""

import os
from pathlib import Path

import pytest
from support import standin
from support.processes import need, run

import gpuimg

pytestmark = pytest.mark.programs

SCRIPT = """
import os, pathlib, signal, sys
import dask.array as da, numpy as np, gpuimg

folder = pathlib.Path(sys.argv[1])

def kill_once(chunk, block_id):
    if block_id == (1, 1) and not (folder / "killed").exists():
        (folder / "killed").touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return chunk

if __name__ == "__main__":
    image = gpuimg.sample_nuclei((60, 70), 9)
    with gpuimg.cluster() as client:
        print(sorted(client.run(lambda: gpuimg.get_device().selector).values()))
        lazy = da.from_array(image, 30).map_blocks(kill_once, meta=image)
        gpuimg.imwrite(folder / "labels.zarr", gpuimg.voronoi_otsu_labeling(lazy, spot_sigma=4))
        hot = image.astype("f4")
        hot[5, 5] = 1e9
        mask = gpuimg.threshold_otsu(da.from_array(hot, 30).persist()).compute()
        columns = ["area", "intensity_std"]
        table = gpuimg.measure(gpuimg.gauss_otsu_labeling(lazy), lazy, properties=columns)
    assert gpuimg.array_equal(mask, gpuimg.threshold_otsu(hot)) and mask.sum() > 100
    print(client.cluster.status.name, (folder / "killed").exists())
    with gpuimg.device("cpu"):
        labels = gpuimg.voronoi_otsu_labeling(image, spot_sigma=4)
        print(gpuimg.array_equal(gpuimg.imread(folder / "labels.zarr"), labels))
        whole = gpuimg.measure(gpuimg.gauss_otsu_labeling(image), image)
        print(all(np.array_equal(column, whole[name]) for name, column in table.items()))
"""


@pytest.mark.parametrize(("granted", "workers"), [("0,1", ["cuda:0", "cuda:1"]), ("", ["cpu"])])
def test_one_worker_for_each_gpu_and_one_killed_mid_run(tmp_path, granted, workers):
    (tmp_path / "job.py").write_text(SCRIPT)
    machine = standin.environment(devices=[{}, {}]) | {"CUDA_VISIBLE_DEVICES": granted}
    assert run(tmp_path / "job.py", tmp_path, env=machine).stdout.splitlines() == [
        str(workers),
        "closed True",
        "True",
        "True",
    ]


@pytest.mark.parametrize("way", ["close", "shutdown"])
def test_closing_the_client_stops_its_workers(way, monkeypatch):
    distributed = need("distributed")
    monkeypatch.setenv("GPUIMG_DEVICE", "cpu")
    with gpuimg.cluster(1) as client:
        assert isinstance(client, distributed.Client)
        (worker,) = client.run(os.getpid).values()
        getattr(client, way)()
        assert (client.status, client.cluster.status.name) == ("closed", "closed")
        assert not Path(f"/proc/{worker}").exists()
