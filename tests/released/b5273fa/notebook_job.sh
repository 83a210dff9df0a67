#!/bin/bash
#SBATCH --job-name=gpuimg-notebook
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --output=gpuimg-notebook-%j.log

export PYTHONUNBUFFERED=1
export PATH=/srv/lab/env/bin:"$PATH"
exec /srv/lab/env/bin/python3 -m gpuimg in-job -- \
    /srv/lab/env/bin/python3 -m gpuimg._slurm.jupyter /srv/lab/.gpuimg-notebook-cbb07831.json
