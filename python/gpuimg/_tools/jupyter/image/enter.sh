#!/opt/gpuimg/bin/bash
# Runs a command inside the image, with the variables that the launcher sent along.

while IFS= read -r -d '' assignment; do
    export "${assignment?}"
done < <(printf %s "$GPUIMG_KERNEL_ENV" | /opt/gpuimg/bin/base64 -d)
unset GPUIMG_KERNEL_ENV PYTHONPATH PYTHONHOME

# Where a runtime cannot enter the working folder it moves to the home folder, and a job would
# quietly read and write the wrong files.
cd -- "$PWD" || exit
exec -- "$@"
