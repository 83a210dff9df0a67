#!/bin/bash
#SBATCH --job-name=gpuimg
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --output=gpuimg-%j.log

export PYTHONUNBUFFERED=1
export PATH=/srv/lab/env/bin:"$PATH"
exec /srv/lab/env/bin/python3 -m gpuimg in-job -- \
    gpuimg segment nuclei.tif -o labels.tif
