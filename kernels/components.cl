// Connected components in five launches, whatever the picture: these four, and scan.cl before the last.
//
// The foreground is packed into 32-bit words, each row starting a new one, and a thread takes a
// word. A segment is a run of foreground within a word, and a node of a union-find. Nodes are
// numbered in row-major order and the smallest is the root, so the labels do not depend on the
// order of work.

#define WORD_BITS 32
#define MOST_SEGMENTS 16

FUNCTION uint own_word() { return group_id() * GROUP_SIZE + thread_id(); }
FUNCTION uint segment_starts(uint bits) { return bits & ~(bits << 1); }
FUNCTION uint segments_up_to(uint bits, int bit) { return popcount(segment_starts(bits) << (31 - bit)); }

typedef struct {
    GLOBAL uint *parents;
    uint words, segment_bits;
} Forest;

FUNCTION uint node_of(Forest forest, uint word, uint segment) { return (word << forest.segment_bits) + segment; }
FUNCTION uint word_of(Forest forest, uint node) { return node >> forest.segment_bits; }
FUNCTION uint segment_of(Forest forest, uint node) { return node & ((1u << forest.segment_bits) - 1); }

// All first segments lie together, then all second ones. Few words have more, so accesses are dense.
FUNCTION GLOBAL uint *parent_of(Forest forest, uint node) {
    return forest.parents + (segment_of(forest, node) * forest.words + word_of(forest, node));
}

FUNCTION ulong first_pixel(uint word, uint words_per_row, uint width) {
    return (ulong)(word / words_per_row) * width + word % words_per_row * WORD_BITS;
}

FUNCTION uint pixels_in(uint word, uint words_per_row, uint width) {
    return min(width - word % words_per_row * WORD_BITS, (uint)WORD_BITS);
}

// The group reads its pixels in aligned packs, whatever the width, and cuts the words from those.
KERNEL pack_foreground(GLOBAL const Pixel *RESTRICT source, ulong pixels, GLOBAL uint *RESTRICT bitmap,
                       GLOBAL uint *RESTRICT parents, uint words, uint words_per_row, uint width, uint segment_bits) {
    LOCAL_ARRAY uint pieces[GROUP_SIZE * WORD_BITS / PACK_PIXELS + 1];
    const uint first_word = group_id() * GROUP_SIZE, word = own_word();
    const ulong base = first_pixel(first_word, words_per_row, width) / PACK_PIXELS * PACK_PIXELS;
    const uint span = first_pixel(min(first_word + GROUP_SIZE, words), words_per_row, width) - base;
    for (uint piece = thread_id(); piece * PACK_PIXELS < span; piece += GROUP_SIZE) {
        const Pack pack = load_pack(source, pixels, base + piece * PACK_PIXELS);
        uint bits = 0;
        UNROLL for (int i = 0; i < PACK_PIXELS; i++) bits |= (uint)(pack.at[i] != 0) << i;
        pieces[piece] = bits;
    }
    group_barrier();
    if (word < words) {
        const uint first = first_pixel(word, words_per_row, width) - base;
        const uint count = pixels_in(word, words_per_row, width);
        ulong joined = 0;
        for (int piece = (first + count - 1) / PACK_PIXELS; piece >= (int)(first / PACK_PIXELS); piece--) {
            joined = joined << PACK_PIXELS | pieces[piece];
        }
        const uint bits = (uint)(joined >> first % PACK_PIXELS) & ~0u >> (WORD_BITS - count);
        bitmap[word] = bits;
        const Forest forest = {parents, words, segment_bits};
        for (uint segment = 0; segment < popcount(segment_starts(bits)); segment++) {
            const uint node = node_of(forest, word, segment);
            *parent_of(forest, node) = node;
        }
    }
}

// Shortens the path as it goes. Parents only ever fall, and always stay ancestors.
FUNCTION uint find_root(Forest forest, uint node) {
    uint parent = atomic_read(parent_of(forest, node));
    while (parent != node) {
        const uint grandparent = atomic_read(parent_of(forest, parent));
        if (grandparent != parent) atomic_min(parent_of(forest, node), grandparent);
        node = parent;
        parent = grandparent;
    }
    return node;
}

FUNCTION void unite(Forest forest, uint a, uint b) {
    while (true) {
        a = find_root(forest, a);
        b = find_root(forest, b);
        const uint low = min(a, b), high = max(a, b);
        if (a == b || atomic_swap_if(parent_of(forest, high), high, low) == high) return;
    }
}

typedef struct {
    uint index, bits, previous_bits;
    // Every pixel replaced by its left neighbour.
    uint left;
} Word;

FUNCTION Word load_word(GLOBAL const uint *bitmap, uint index, bool exists, bool has_previous) {
    Word word;
    word.index = index;
    word.bits = exists ? bitmap[index] : 0u;
    word.previous_bits = exists && has_previous ? bitmap[index - 1] : 0u;
    word.left = word.bits << 1 | word.previous_bits >> 31;
    return word;
}

FUNCTION uint last_node_before(Forest forest, Word word) {
    return node_of(forest, word.index - 1, segments_up_to(word.previous_bits, 31) - 1);
}

// The last segment that starts at or before a pixel.
FUNCTION uint node_at(Forest forest, Word word, int bit) {
    const uint segments = segments_up_to(word.bits, bit);
    return segments > 0 ? node_of(forest, word.index, segments - 1) : last_node_before(forest, word);
}

// Contacts that others imply are left out; src/cpu/components/contacts.rs gives the rules.
FUNCTION uint straight_contacts(Word a, Word b) { return a.bits & b.bits & ~(a.left & b.left); }
FUNCTION uint diagonal_contacts(Word a, Word b) { return (a.bits ^ b.bits) & (a.bits ^ a.left) & (b.bits ^ b.left); }

FUNCTION uint unbridged_contacts(Word a, Word b, Word first, Word second) {
    const uint contacts = straight_contacts(a, b) | (diagonal_contacts(a, b) & ~(first.left | second.left));
    return contacts & ~(first.bits | second.bits);
}

FUNCTION void join(Forest forest, Word ours, Word theirs, uint contacts) {
    while (contacts != 0) {
        const int bit = 31 - clz(contacts);
        unite(forest, node_at(forest, ours, bit), node_at(forest, theirs, bit));
        contacts ^= 1u << bit;
    }
}

KERNEL join_segments(GLOBAL const uint *RESTRICT bitmap, GLOBAL uint *parents, uint words,
                     uint words_per_row, uint height, uint segment_bits, uint use_diagonals) {
    const uint index = own_word(), plane = words_per_row * height;
    if (index >= words) return;
    const Forest forest = {parents, words, segment_bits};
    const uint y = index / words_per_row % height;
    const bool inner = index % words_per_row > 0;
    const Word ours = load_word(bitmap, index, true, inner);
    if ((ours.bits | ours.left) == 0) return;
    if (ours.bits & ours.left & 1) unite(forest, node_of(forest, index, 0), last_node_before(forest, ours));

    const uint diagonals = use_diagonals ? ~0u : 0u;
    const Word above = load_word(bitmap, index - words_per_row, y > 0, inner);
    join(forest, ours, above, straight_contacts(ours, above) | (diagonal_contacts(ours, above) & diagonals));
    if (index < plane) return;

    const Word behind = load_word(bitmap, index - plane, true, inner);
    const Word behind_above = load_word(bitmap, index - plane - words_per_row, y > 0, inner);
    const uint new_contacts = straight_contacts(ours, behind) & ~(above.bits & behind_above.bits);
    join(forest, ours, behind, new_contacts | (diagonal_contacts(ours, behind) & diagonals));
    if (!use_diagonals) return;

    const Word below = load_word(bitmap, index + words_per_row, y + 1 < height, inner);
    const Word behind_below = load_word(bitmap, index - plane + words_per_row, y + 1 < height, inner);
    join(forest, ours, behind_above, unbridged_contacts(ours, behind_above, above, behind));
    join(forest, ours, behind_below, unbridged_contacts(ours, behind_below, below, behind));
}

// Points every node at its root. A word's census holds a bit for each of its segments that is a
// root and, above those, the number of roots in the group's earlier words.
KERNEL count_roots(GLOBAL const uint *RESTRICT bitmap, GLOBAL uint *parents, GLOBAL uint *RESTRICT censuses,
                   GLOBAL uint *RESTRICT group_roots, uint words, uint segment_bits) {
    LOCAL_ARRAY ulong sums[GROUP_SIZE];
    const uint word = own_word();
    const uint segments = word < words ? popcount(segment_starts(bitmap[word])) : 0u;
    const Forest forest = {parents, words, segment_bits};
    uint roots = 0;
    for (uint segment = 0; segment < segments; segment++) {
        const uint node = node_of(forest, word, segment), root = find_root(forest, node);
        if (root == node) roots |= 1u << segment;
        else atomic_min(parent_of(forest, node), root);
    }
    const uint so_far = group_running_sum(sums, popcount(roots));
    if (word < words) censuses[word] = (so_far - popcount(roots)) << MOST_SEGMENTS | roots;
    if (thread_id() == GROUP_SIZE - 1) group_roots[group_id()] = so_far;
}

#define QUAD 4
DEFINE_PACK(Quad, uint, QUAD);

// Each thread looks up the labels of its word. Then the group writes them, side by side.
KERNEL paint_labels(GLOBAL const uint *RESTRICT bitmap, GLOBAL uint *RESTRICT parents,
                    GLOBAL const uint *RESTRICT censuses, GLOBAL const uint *RESTRICT earlier_roots,
                    GLOBAL uint *RESTRICT target, uint words, uint words_per_row, uint width, uint segment_bits) {
    LOCAL_ARRAY uint labels[MOST_SEGMENTS * GROUP_SIZE], word_bits[GROUP_SIZE], word_pixels[GROUP_SIZE];
    LOCAL_ARRAY ulong word_start[GROUP_SIZE];
    const int thread = thread_id();
    const uint word = own_word(), own_bits = word < words ? bitmap[word] : 0u;
    const Forest forest = {parents, words, segment_bits};
    word_bits[thread] = own_bits;
    word_pixels[thread] = word < words ? pixels_in(word, words_per_row, width) : 0u;
    word_start[thread] = first_pixel(word, words_per_row, width);
    for (uint segment = 0; segment < popcount(segment_starts(own_bits)); segment++) {
        const uint root = *parent_of(forest, node_of(forest, word, segment));
        const uint root_word = word_of(forest, root), census = censuses[root_word];
        const uint in_group = (census >> MOST_SEGMENTS) + popcount(census & ((2u << segment_of(forest, root)) - 1));
        labels[segment * GROUP_SIZE + thread] = earlier_roots[root_word / GROUP_SIZE] + in_group;
    }
    group_barrier();

    const int quads = WORD_BITS / QUAD, first_bit = thread % quads * QUAD;
    for (int owner = thread / quads; owner < GROUP_SIZE; owner += GROUP_SIZE / quads) {
        const uint bits = word_bits[owner];
        const int count = (int)word_pixels[owner] - first_bit;
        const ulong first = word_start[owner] + first_bit;
        Quad quad;
        UNROLL for (int i = 0; i < QUAD; i++) {
            const int bit = first_bit + i;
            quad.at[i] = bits >> bit & 1 ? labels[(segments_up_to(bits, bit) - 1) * GROUP_SIZE + owner] : 0u;
        }
        if (count >= QUAD && first % QUAD == 0) {
            *(GLOBAL Quad *)(target + first) = quad;
        } else {
            UNROLL for (int i = 0; i < QUAD; i++) {
                if (i < count) target[first + i] = quad.at[i];
            }
        }
    }
}
