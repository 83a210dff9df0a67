# The runtime reads this at every start of the image, with or without the launcher.
# shellcheck shell=sh
export PATH="/opt/gpuimg/bin:$PATH"
export PYTHONNOUSERSITE=1
export LANG=C.UTF-8
if [ -d /opt/rocm/lib ]; then
    export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}/opt/rocm/lib:/opt/rocm/opencl/lib"
fi
