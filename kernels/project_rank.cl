// The pixel of a rank in each line along the middle axis, and the next. A thread takes a line, and
// finds two bits of the key in each pass over it.

#define KEY_OF(step) filter_key(first[(step) * inner], 0u)

KERNEL project_rank(GLOBAL const Pixel *RESTRICT source, GLOBAL Pixel *RESTRICT ranked, GLOBAL Pixel *RESTRICT nexts,
                    ulong outer, ulong length, ulong inner, uint rank, uint first_group) {
    const ulong line = SLAB_THREAD, plane = line / inner;
    if (plane >= outer) return;
    GLOBAL const Pixel *first = source + plane * (length - 1) * inner + line;
    uint lowest = ~0u, highest = 0;
    for (ulong step = 0; step < length; step++) {
        lowest = min(lowest, KEY_OF(step));
        highest = max(highest, KEY_OF(step));
    }
    uint found = 0, next = highest, up_to = 0;
    NO_UNROLL for (int shift = (33 - clz(highest - lowest)) / 2 * 2 - 2; shift >= 0; shift -= 2) {
        uint below[3] = {0, 0, 0};
        for (ulong step = 0; step < length; step++) {
            const uint key = KEY_OF(step) - lowest;
            UNROLL for (uint i = 0; i < 3; i++) below[i] += key < (found | (i + 1) << shift);
        }
        found |= (uint)((below[0] <= rank) + (below[1] <= rank) + (below[2] <= rank)) << shift;
    }
    found += lowest;
    for (ulong step = 0; step < length; step++) {
        const uint key = KEY_OF(step);
        up_to += key <= found;
        if (key > found) next = min(next, key);
    }
    if (up_to > rank + 1) next = found;
    if (IS_NAN_KEY(highest)) found = next = highest;
    ranked[line] = from_filter_key(found, 0u);
    nexts[line] = from_filter_key(next, 0u);
}
