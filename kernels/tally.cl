// How often each index occurs.

KERNEL tally(GLOBAL const uint *RESTRICT indices, ulong pixels, GLOBAL uint *counts, ulong length) {
    if (THREAD < pixels && indices[THREAD] < length) atomic_add(counts + indices[THREAD], 1u);
}
