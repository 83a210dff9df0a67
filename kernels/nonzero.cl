// The indices of a mask's true pixels. The mask is read once, and kept as a word of bits for each thread.

#define WORD_BITS 32
#define GROUP_PIXELS (GROUP_SIZE * WORD_BITS)

// The group reads its packs side by side. Each gives half a word.
KERNEL count_nonzero(GLOBAL const Pixel *RESTRICT mask, ulong pixels, GLOBAL ushort *RESTRICT halves, GLOBAL uint *RESTRICT counts) {
    LOCAL_ARRAY ulong sums[GROUP_SIZE];
    uint count = 0;
    UNROLL for (int turn = 0; turn < 2; turn++) {
        const ulong index = ((ulong)group_id() * 2 + turn) * GROUP_SIZE + thread_id();
        const Pack pack = load_pack(mask, pixels, index * PACK_PIXELS);
        uint bits = 0;
        UNROLL for (int i = 0; i < PACK_PIXELS; i++) bits |= (uint)(pack.at[i] != 0) << i;
        halves[index] = bits;
        count += popcount(bits);
    }
    const uint so_far = group_running_sum(sums, count);
    if (thread_id() == GROUP_SIZE - 1) counts[group_id()] = so_far;
}

// The gaps keep the threads of a dense mask in different banks.
FUNCTION uint slot_of(uint rank) { return rank + rank / WORD_BITS * 2; }

#define SECTOR_INDICES 8

// Each thread lists its word's pixels in local memory. Then the group writes them, side by side.
KERNEL list_nonzero(GLOBAL const uint *RESTRICT words, GLOBAL const uint *RESTRICT places, GLOBAL uint *RESTRICT indices) {
    LOCAL_ARRAY ulong sums[GROUP_SIZE];
    LOCAL_ARRAY ushort offsets[GROUP_PIXELS + 2 * GROUP_SIZE];
    LOCAL_ARRAY uint place;
    if (thread_id() == 0) place = places[group_id()];
    uint bits = words[THREAD];
    uint rank = group_running_sum(sums, popcount(bits));
    while (bits != 0) {
        const int bit = 31 - clz(bits);
        offsets[slot_of(--rank)] = thread_id() * WORD_BITS + bit;
        bits ^= 1u << bit;
    }
    group_barrier();
    // Each warp starts at a sector.
    const int count = sums[GROUP_SIZE - 1];
    for (int turn = thread_id() - (int)(place % SECTOR_INDICES); turn < count; turn += GROUP_SIZE) {
        if (turn >= 0) indices[place + turn] = group_id() * GROUP_PIXELS + offsets[slot_of(turn)];
    }
}
