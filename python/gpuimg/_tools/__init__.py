"""What is built on the library: commands, batches, Slurm, the benchmark, Jupyter and napari."""
