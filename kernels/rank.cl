// Median and mode filters that read the pixels where they lie: for the smallest footprint, and
// where sorting would cost more. Only the kernel that METHOD names is compiled.
#define MEDIAN_OF_NINE 0
#define MEDIAN_BY_BITS 1
#define MODE_BY_VALUES 2

typedef uint Value;
#define VALUE_OF(pixel) filter_key(pixel, 0)
#define UNLESS_NAN(top, key) TO_RESULT(from_filter_key(IS_NAN_KEY(top) ? (top) : (key), 0))
#define PARAMETERS                                                                  \
    GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, COVERED(image), \
    GLOBAL const Span *RESTRICT spans, int span_count, uint half_count, uint first_group

#if METHOD == MEDIAN_OF_NINE
FUNCTION uint middle(uint a, uint b, uint c) { return max(min(a, b), min(max(a, b), c)); }

// With each row of three sorted: the middle of the largest low, the middle middle and the smallest high.
KERNEL median_of_nine(PARAMETERS) {
    START_RUN(image)
    uint low[RUN], high[RUN], top[RUN], middles[3][RUN];
    UNROLL for (int dy = 0; dy < 3; dy++) {
        uint keys[3][RUN];
        UNROLL for (int dx = 0; dx < 3; dx++) {
            FOR_SHIFTED(dy - 1, dx - 1, value, { keys[dx][i] = value; })
        }
        UNROLL for (int i = 0; i < RUN; i++) {
            const uint a = keys[0][i], b = keys[1][i], c = keys[2][i];
            const uint least = min(min(a, b), c), most = max(max(a, b), c);
            low[i] = dy == 0 ? least : max(low[i], least);
            high[i] = dy == 0 ? most : min(high[i], most);
            top[i] = dy == 0 ? most : max(top[i], most);
            middles[dy][i] = middle(a, b, c);
        }
    }
    STORE_RUN(target, UNLESS_NAN(top[i], middle(low[i], middle(middles[0][i], middles[1][i], middles[2][i]), high[i])))
}

#elif METHOD == MEDIAN_BY_BITS
// The median is the largest key that no more than half of the neighbours lie below. Only the bits
// in which neighbours differ need a search.
KERNEL median_by_bits(PARAMETERS) {
    START_RUN(image)
    uint found[RUN], any_set[RUN], below[RUN], open = 0, has_nan = 0;
    UNROLL for (int i = 0; i < RUN; i++) { found[i] = ~0u; any_set[i] = 0; }
    FOR_NEIGHBOURS(value, {
        found[i] &= value;
        any_set[i] |= value;
        has_nan |= (uint)IS_NAN_KEY(value) << i;
    })
    UNROLL for (int i = 0; i < RUN; i++) open |= found[i] ^ any_set[i];
    UNROLL for (int i = 0; i < RUN; i++) found[i] &= ~open;
    while (open != 0) {
        const uint bit = SIGN >> clz(open);
        open ^= bit;
        UNROLL for (int i = 0; i < RUN; i++) { found[i] |= bit; below[i] = 0; }
        FOR_NEIGHBOURS(value, { below[i] += value < found[i]; })
        UNROLL for (int i = 0; i < RUN; i++) found[i] ^= below[i] > half_count ? bit : 0u;
    }
    STORE_RUN(target, UNLESS_NAN(has_nan >> i & 1 ? ~0u : 0u, found[i]))
}

#else
// Each pass counts one value and finds the next larger, until the rest could not win. RUN is 1.
KERNEL mode_by_values(PARAMETERS) {
    START_RUN(image)
    uint key = 0, top = 0, best = 0, best_count = 0, left;
    do {
        uint count = 0, next = ~0u;
        left = 0;
        NO_UNROLL for (int index = 0; index < span_count; index++) {
            const Span span = spans[index];
            const int z = place.z + span.dz, y = place.y + span.dy, end = min(place.x + span.dx + span.count, size.x);
            if ((uint)z >= (uint)size.z || (uint)y >= (uint)size.y) continue;
            NO_UNROLL for (int x = max(place.x + span.dx, 0); x < end; x++) {
                const uint other = filter_key(source[row_start(size, z, y) + x], 0);
                count += other == key;
                left += other > key;
                next = other > key ? min(next, other) : next;
                top = max(top, other);
            }
        }
        if (count > best_count) { best = key; best_count = count; }
        key = next;
    } while (left > best_count);
    STORE_RUN(target, UNLESS_NAN(top, best))
}
#endif
