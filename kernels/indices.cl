// Finding and writing pixels by index. Bits is the unsigned integer of a pixel's size.

// Each thread takes CHUNK pixels. It leaves their count in `places`, or, once those are summed to
// where each chunk starts, writes their indices.
KERNEL find_nonzero(GLOBAL const uchar *RESTRICT mask, ulong pixels, GLOBAL uint *places, GLOBAL uint *indices,
                    uint writes) {
    const ulong first = THREAD * CHUNK, end = min(first + CHUNK, pixels);
    if (first >= pixels) return;
    uint place = writes ? places[THREAD] : 0;
    NO_UNROLL for (ulong index = first; index < end; index++) {
        if (mask[index] == 0) continue;
        if (writes) indices[place] = (uint)index;
        place++;
    }
    if (!writes) places[THREAD] = place;
}

// Leaves at each index in `words` the number from 1 of the last entry that has it.
KERNEL note_indices(GLOBAL const uint *RESTRICT indices, ulong count, GLOBAL uint *words, ulong length) {
    if (THREAD >= count || indices[THREAD] >= length) return;
    atomic_max(words + indices[THREAD], (uint)THREAD + 1);
}

KERNEL scatter_last(GLOBAL const uint *RESTRICT indices, ulong count, GLOBAL const uint *RESTRICT last, ulong length,
                    GLOBAL const Bits *RESTRICT values, GLOBAL Bits *target) {
    if (THREAD >= count || indices[THREAD] >= length) return;
    if (last[indices[THREAD]] == (uint)THREAD + 1) target[indices[THREAD]] = values[THREAD];
}
