// Zeroes a buffer on OpenCL, where NVIDIA's own fill is reported to hang from 2^31 bytes on.
// CUDA has a memset, so this is plain OpenCL C.

// A thread clears RUN packs of 16 bytes. The first threads also take the bytes after the last pack.
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void clear(
    __global uint4 *packs, ulong bytes) {
    const ulong count = bytes / 16, start = (ulong)get_group_id(0) * GROUP_SIZE * RUN;
    const int thread = get_local_id(0);
    for (int step = 0; step < RUN; step++) {
        const ulong index = start + (HAS_WARPS ? step * GROUP_SIZE + thread : thread * RUN + step);
        if (index < count) packs[index] = (uint4)(0);
    }
    if (start == 0 && thread < bytes % 16) ((__global uchar *)packs)[16 * count + thread] = 0;
}
