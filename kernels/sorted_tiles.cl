// The median or mode over a large footprint, at a cost that hardly depends on the values.
//
// All pixels that the results of a tile can see are sorted once, into a list. A thread then walks
// that list for 32 results along x. A table tells it, as a bit for each, which of them have an entry
// in their footprint. Their 32 counters are kept as planes of bits, so that one logical operation
// serves them all. src/gpu/rank/sorted_tiles.rs lays out the table.

// A filter key above a position in the table. The position `nowhere` is in no footprint.
#define KEY_SHIFT (ENTRY_SIZE == 8 ? 32 : 32 - 8 * PIXEL_SIZE)
#if ENTRY_SIZE == 8
// By halves, so that a walk keeps no key in a register until it is wanted.
#define KEY_AT(entry) ((GLOBAL const uint *)(entry))[1]
#define POSITION_AT(entry) ((GLOBAL const uint *)(entry))[0]
#else
#define KEY_AT(entry) (*(entry) >> KEY_SHIFT)
#define POSITION_AT(entry) (*(entry) & ((1u << KEY_SHIFT) - 1))
#endif
#define MEMBERS_AT(entry) members[POSITION_AT(entry)]
#define BEYOND_ALL (~(Entry)0)

#define WORD_BITS 32
#define CHUNK (OWN_ENTRIES * GROUP_SIZE)

// Lists have `length` entries, and the first belongs to `first_tile`.
#define TILING SHAPE(image), SHAPE(tile), SHAPE(table), uint length, uint first_tile

// Gives a thread its entries from `place` on, after the sorted stretches of `width` are merged in pairs.
#define DEFINE_MERGE(name, SPACE)                                                                      \
    FUNCTION void name(Entry *own, SPACE const Entry *list, uint count, uint width, uint place) {      \
        const uint start = place / (2 * width) * (2 * width);                                          \
        const uint middle = min(start + width, count), end = min(middle + width, count);               \
        /* The entries before `place` are those up to `low`, and those from `middle` up to `high`. */  \
        uint low = max(place + middle, end + start) - end, most = min(place, middle);                  \
        while (low < most) {                                                                           \
            const uint guess = (low + most) / 2;                                                       \
            if (list[guess] <= list[middle + place - 1 - guess]) low = guess + 1;                      \
            else most = guess;                                                                         \
        }                                                                                              \
        uint high = middle + place - low;                                                              \
        Entry first = low < middle ? list[low] : BEYOND_ALL, second = high < end ? list[high] : BEYOND_ALL; \
        UNROLL for (int i = 0; i < OWN_ENTRIES; i++) {                                                 \
            const bool takes_first = first <= second;                                                  \
            own[i] = takes_first ? first : second;                                                     \
            low += takes_first;                                                                        \
            high += !takes_first;                                                                      \
            const uint next = takes_first ? low : high;                                                \
            const Entry entry = next < (takes_first ? middle : end) ? list[next] : BEYOND_ALL;         \
            first = takes_first ? entry : first;                                                       \
            second = takes_first ? second : entry;                                                     \
        }                                                                                              \
    }
DEFINE_MERGE(merge_local, LOCAL)
DEFINE_MERGE(merge_global, GLOBAL)

// A group gathers and sorts CHUNK entries of a list.
KERNEL sort_chunks(GLOBAL const Pixel *RESTRICT source, GLOBAL Entry *RESTRICT lists, TILING, SHAPE(reach), uint nowhere) {
    LOCAL_ARRAY Entry chunk[CHUNK];
    const uint chunks = (length + CHUNK - 1) / CHUNK, list = group_id() / chunks, start = group_id() % chunks * CHUNK;
    const uint count = min(length - start, (uint)CHUNK), place = thread_id() * OWN_ENTRIES;
    const Place size = SHAPE_OF(image), corner = corner_of(first_tile + list, SHAPE_OF(tile), size);
    const uint seen_width = tile_width + 2 * reach_width, seen_height = tile_height + 2 * reach_height;
    NO_UNROLL for (uint index = thread_id(); index < count; index += GROUP_SIZE) {
        const uint row = (start + index) / seen_width, x = start + index - row * seen_width;
        const uint z = row / seen_height, y = row - z * seen_height;
        const Place at = make_place(corner.z - reach_depth + z, corner.y - reach_height + y, corner.x - reach_width + x);
        const bool counts = z < (uint)(tile_depth + 2 * reach_depth) && (!IS_MODE || is_inside(at, size));
        const uint key = counts ? filter_key(source[nearest_index(at, size)], 0) : ~0u;
        chunk[index] = (Entry)key << KEY_SHIFT | (counts ? (x * table_depth + z) * table_height + y : nowhere);
    }
    group_barrier();

    Entry own[OWN_ENTRIES];
    if (place < count) {
        UNROLL for (int i = 0; i < OWN_ENTRIES; i++) own[i] = chunk[place + i];
        UNROLL for (int turn = 0; turn < OWN_ENTRIES; turn++) {
            UNROLL for (int i = turn % 2; i + 1 < OWN_ENTRIES; i += 2) {
                const Entry low = min(own[i], own[i + 1]);
                own[i + 1] = max(own[i], own[i + 1]);
                own[i] = low;
            }
        }
        UNROLL for (int i = 0; i < OWN_ENTRIES; i++) chunk[place + i] = own[i];
    }
    group_barrier();
    NO_UNROLL for (uint width = OWN_ENTRIES; width < count; width *= 2) {
        if (place < count) merge_local(own, chunk, count, width, place);
        group_barrier();
        if (place < count) UNROLL for (int i = 0; i < OWN_ENTRIES; i++) chunk[place + i] = own[i];
        group_barrier();
    }
    GLOBAL Entry *sorted = lists + (ulong)list * length + start;
    NO_UNROLL for (uint index = thread_id(); index < count; index += GROUP_SIZE) sorted[index] = chunk[index];
}

KERNEL merge_chunks(GLOBAL const Entry *RESTRICT lists, GLOBAL Entry *RESTRICT merged, uint entries, uint length, uint width) {
    const uint first = (uint)THREAD * OWN_ENTRIES, place = first % length;
    if (first >= entries) return;
    Entry own[OWN_ENTRIES];
    merge_global(own, lists + (first - place), length, width, place);
    UNROLL for (int i = 0; i < OWN_ENTRIES; i++) merged[first + i] = own[i];
}

// Adds a bit for each result to its counter, and gives those whose counter overflowed.
#define ADD_TO_PLANES(planes, count, carries)            \
    UNROLL for (int plane = 0; plane < (count); plane++) { \
        const uint before = (planes)[plane];             \
        (planes)[plane] = before ^ (carries);            \
        (carries) &= before;                             \
    }

FUNCTION void store_key(GLOBAL Result *results, uint chosen, uint key) {
    const Result value = TO_RESULT(from_filter_key(key, 0));
    NO_UNROLL while (chosen != 0) {
        const int bit = WORD_BITS - 1 - clz(chosen);
        results[bit] = value;
        chosen ^= 1u << bit;
    }
}

#if IS_MODE
// Each value is counted in turn, and stored for the results where it beats all smaller ones.
FUNCTION void walk_list(GLOBAL Result *results, uint open, GLOBAL const Entry *list, uint length,
                        GLOBAL const uint *members, uint unused) {
    uint best[PLANES], unseen = open;
    UNROLL for (int plane = 0; plane < PLANES; plane++) best[plane] = 0;
    NO_UNROLL for (GLOBAL const Entry *end = list + length; list < end;) {
        const uint key = KEY_AT(list), first_members = MEMBERS_AT(list);
        uint wins = first_members & unseen;
        if (++list == end || KEY_AT(list) != key) {
            best[0] |= wins;
        } else {
            uint count[PLANES];
            UNROLL for (int plane = 0; plane < PLANES; plane++) count[plane] = plane == 0 ? first_members : 0u;
            do {
                uint carries = MEMBERS_AT(list);
                ADD_TO_PLANES(count, PLANES, carries)
            } while (++list < end && KEY_AT(list) == key);
            wins = 0;
            UNROLL for (int plane = 0; plane < PLANES; plane++) wins ^= (wins ^ count[plane]) & (count[plane] ^ best[plane]);
            wins &= open;
            if (wins != 0) UNROLL for (int plane = 0; plane < PLANES; plane++) best[plane] ^= (best[plane] ^ count[plane]) & wins;
        }
        unseen &= ~wins;
        if (wins != 0) store_key(results, wins, key);
    }
}

#else
#define LOW_PLANES 4
#define STRIDE (1 << LOW_PLANES)

// The counters start `rank` below their overflow. The low planes overflow at most once in STRIDE
// entries, so the others are only brought up to date after as many.
FUNCTION void walk_list(GLOBAL Result *results, uint open, GLOBAL const Entry *list, uint length,
                        GLOBAL const uint *members, uint rank) {
    uint count[PLANES];
    UNROLL for (int plane = 0; plane < PLANES; plane++) count[plane] = 0u - ((0u - rank) >> plane & 1);
    NO_UNROLL for (; open != 0; list += STRIDE) {
        uint is_near = open, overflowed = 0, carries[STRIDE];
        UNROLL for (int n = 0; n < STRIDE; n++) carries[n] = MEMBERS_AT(list + n);
        UNROLL for (int plane = LOW_PLANES; plane < PLANES; plane++) is_near &= count[plane];
        UNROLL for (int n = 0; n < STRIDE; n++) {
            ADD_TO_PLANES(count, LOW_PLANES, carries[n])
            overflowed |= carries[n];
        }
        if (overflowed & is_near) {
            open &= ~(overflowed & is_near);
            UNROLL for (int n = 0; n < STRIDE; n++) {
                if (carries[n] & is_near) store_key(results, carries[n] & is_near, KEY_AT(list + n));
            }
        }
        ADD_TO_PLANES(count + LOW_PLANES, PLANES - LOW_PLANES, overflowed)
    }
}
#endif

// `rank` counts the median among a footprint's pixels from 1.
KERNEL pick_from_lists(GLOBAL const Entry *RESTRICT lists, GLOBAL Result *RESTRICT target, TILING, uint list_count,
                       GLOBAL const uint *RESTRICT table, uint rank) {
    const uint words = (tile_width + WORD_BITS - 1) / WORD_BITS, threads = tile_depth * tile_height * words;
    const uint index = (uint)THREAD / threads, own = (uint)THREAD - index * threads;
    if (index >= list_count) return;
    const int y = own % tile_height, z = own / tile_height % tile_depth, word = own / tile_height / tile_depth;
    const Place size = SHAPE_OF(image), corner = corner_of(first_tile + index, SHAPE_OF(tile), size);
    const Place place = make_place(corner.z + z, corner.y + y, corner.x + word * WORD_BITS);
    if (!is_inside(place, size)) return;
    GLOBAL Result *results = target + nearest_index(place, size);
    GLOBAL const Entry *list = lists + (ulong)index * length;
    GLOBAL const uint *members =
        table + (((words - 1 - word) * WORD_BITS * table_depth + tile_depth - 1 - z) * table_height + tile_height - 1 - y);

    uint open = ~0u >> max(place.x + WORD_BITS - size.x, 0), near_nan = 0;
    NO_UNROLL for (uint end = length; end > 0 && IS_NAN_KEY(KEY_AT(list + end - 1)); end--) {
        near_nan |= MEMBERS_AT(list + end - 1);
    }
    store_key(results, open & near_nan, ~0u);
    walk_list(results, open & ~near_nan, list, length, members, rank);
}
