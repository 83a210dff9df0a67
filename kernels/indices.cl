// Writing pixels by index. Bits is the unsigned integer of a pixel's size.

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
