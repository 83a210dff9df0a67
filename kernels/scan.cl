// Exclusive prefix sums. A group takes one block of the counts, in rounds of QUAD counts a thread.

DEFINE_PACK(Quad, uint, QUAD);
#define ROUND (QUAD * GROUP_SIZE)

// With zeros beyond the end.
FUNCTION Quad load_counts(GLOBAL const uint *counts, ulong length, ulong first) {
    if (first + QUAD <= length) return *(GLOBAL const Quad *)(counts + first);
    Quad quad;
    UNROLL for (int i = 0; i < QUAD; i++) quad.at[i] = first + i < length ? counts[first + i] : 0u;
    return quad;
}

FUNCTION ulong sum_of(Quad quad) {
    ulong sum = 0;
    UNROLL for (int i = 0; i < QUAD; i++) sum += quad.at[i];
    return sum;
}

FUNCTION void store_places(GLOBAL uint *places, ulong length, ulong first, Quad counts, uint place) {
    Quad quad;
    UNROLL for (int i = 0; i < QUAD; i++) {
        quad.at[i] = place;
        place += counts.at[i];
    }
    if (first + QUAD <= length) {
        *(GLOBAL Quad *)(places + first) = quad;
    } else {
        UNROLL for (int i = 0; i < QUAD; i++) {
            if (first + i < length) places[first + i] = quad.at[i];
        }
    }
}

// Leaves the sum of each block in `block_sums`. Or, once those of the earlier blocks are there, `writes`
// over each count the sum of all before it.
KERNEL sum_earlier_counts(GLOBAL uint *counts, ulong length, uint rounds, uint blocks, GLOBAL ulong *block_sums,
                          GLOBAL ulong *total, uint writes) {
    LOCAL_ARRAY ulong sums[GROUP_SIZE];
    const uint earlier_blocks = writes ? group_id() : 0u;
    ulong earlier = 0;
    for (uint block = thread_id(); block < earlier_blocks; block += GROUP_SIZE) earlier += block_sums[block];
    group_running_sum(sums, earlier);
    earlier = sums[GROUP_SIZE - 1];
    for (uint round = 0; round < rounds; round++) {
        const ulong first = ((ulong)group_id() * rounds + round) * ROUND + thread_id() * QUAD;
        const Quad quad = load_counts(counts, length, first);
        group_barrier();
        const ulong place = earlier + group_running_sum(sums, sum_of(quad)) - sum_of(quad);
        earlier += sums[GROUP_SIZE - 1];
        if (writes) store_places(counts, length, first, quad, place);
    }
    if (thread_id() == 0 && !writes) block_sums[group_id()] = earlier;
    if (thread_id() == 0 && writes && group_id() == blocks - 1) *total = earlier;
}
