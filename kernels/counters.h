// Counting in more bins than local memory holds. A count has COUNT_WORDS words.
//
// Pictures crowd into a few bins, and atomics on one address take turns. So on a GPU a group counts the bins that
// it meets in a hash table, which it empties into the counts only when that fills up.

// A 64-bit counter comes from 32-bit atomics, which every device has.
FUNCTION void add_to_count(GLOBAL uint *counts, uint bin, uint amount) {
    GLOBAL uint *count = counts + (ulong)bin * COUNT_WORDS;
    if (atomic_add(count, amount) + amount < amount && COUNT_WORDS > 1) atomic_add(count + 1, 1u);
}

#define NO_BIN 0xffffffffu
#define SLOT_BITS 11
#define SLOTS (1 << SLOT_BITS)
// With this many taken before a round, at most three quarters are after it.
#define MOST_TAKEN (SLOTS * 3 / 4 - PIXELS_PER_ROUND * GROUP_SIZE)

DEFINE_PACK(RoundPixels, Pixel, PIXELS_PER_ROUND);
typedef struct { uint bins[SLOTS], counts[SLOTS], claims; } Counters;

// Returns 1 if the bin took a new slot, and else 0.
FUNCTION uint count_in_group(LOCAL Counters *counters, GLOBAL uint *counts, uint bin, uint amount) {
    if (bin == NO_BIN) return 0;
#if HAS_WARPS
    const uint hash = bin * 0x9e3779b1u, step = (hash >> 8) | 1u;
    for (uint slot = hash >> (32 - SLOT_BITS);; slot = (slot + step) % SLOTS) {
        const uint owner = atomic_swap_if(counters->bins + slot, NO_BIN, bin);
        if (owner == NO_BIN || owner == bin) {
            atomic_add(counters->counts + slot, amount);
            return owner == NO_BIN;
        }
    }
#else
    add_to_count(counts, bin, amount);
    return 0;
#endif
}

FUNCTION void clear_counters(LOCAL Counters *counters) {
#if HAS_WARPS
    for (uint slot = thread_id(); slot < SLOTS; slot += GROUP_SIZE) {
        counters->bins[slot] = NO_BIN;
        counters->counts[slot] = 0;
    }
    if (thread_id() == 0) counters->claims = 0;
    group_barrier();
#endif
}

// All threads must call it, with the slots that they took. `released` counts the claims that have been passed on.
FUNCTION uint end_round(LOCAL Counters *counters, GLOBAL uint *counts, uint own_claims, uint released, bool is_last) {
#if HAS_WARPS
    if (own_claims > 0) atomic_add(&counters->claims, own_claims);
    group_barrier();
    if (is_last || counters->claims - released > MOST_TAKEN) {
        released = counters->claims;
        for (uint slot = thread_id(); slot < SLOTS; slot += GROUP_SIZE) {
            if (counters->bins[slot] == NO_BIN) continue;
            add_to_count(counts, counters->bins[slot], counters->counts[slot]);
            counters->bins[slot] = NO_BIN;
            counters->counts[slot] = 0;
        }
    }
    group_barrier();
#endif
    return released;
}

// Counts the group's pixels, each in the bin that an expression of `value` gives, unless that is NO_BIN.
#define COUNT_PIXELS(source, pixels, counts, value, bin_of_value)                                           \
    LOCAL_ARRAY Counters counters;                                                                          \
    clear_counters(&counters);                                                                              \
    uint released = 0;                                                                                      \
    NO_UNROLL for (int round = 0; round < ROUNDS; round++) {                                                \
        const ulong first = (((ulong)group_id() * ROUNDS + round) * GROUP_SIZE + thread_id()) * PIXELS_PER_ROUND; \
        RoundPixels own;                                                                                    \
        if (first + PIXELS_PER_ROUND <= pixels) own = *(GLOBAL const RoundPixels *)(source + first);        \
        else UNROLL for (int i = 0; i < PIXELS_PER_ROUND; i++) own.at[i] = first + i < pixels ? source[first + i] : 0; \
        uint earlier = NO_BIN, repeats = 0, claims = 0;                                                     \
        UNROLL for (int i = 0; i < PIXELS_PER_ROUND; i++) {                                                 \
            const Pixel value = own.at[i];                                                                  \
            const uint bin = first + i < pixels ? (bin_of_value) : NO_BIN;                                  \
            if (bin != earlier) claims += count_in_group(&counters, counts, earlier, repeats);              \
            repeats = bin == earlier ? repeats + 1 : 1;                                                     \
            earlier = bin;                                                                                  \
        }                                                                                                   \
        claims += count_in_group(&counters, counts, earlier, repeats);                                      \
        released = end_round(&counters, counts, claims, released, round + 1 == ROUNDS);                     \
    }
