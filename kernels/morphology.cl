// Minimum and maximum filters, as the largest filter key. Only the kernel that METHOD names is compiled.
#define SPANS 0
#define BOX_IN_PLANE 1
#define ALONG_AXIS 2

typedef uint Value;
#define VALUE_OF(pixel) filter_key(pixel, flip)
#define FINISHED(key) TO_RESULT(from_filter_key(key, flip))

// Van Herk's method for an even `count` of neighbouring windows, of an odd `width` of at least `count` - 1.
// They share their middle; each adds an end of the keys before that, and a start of those after it.
// KEY(n) counts from the start of the first window.
#define LARGEST_IN_WINDOWS(best, count, width, KEY, first)                              \
    {                                                                                   \
        uint running = 0;                                                               \
        int n = (first) + (count) - 1;                                                  \
        NO_UNROLL for (; (count) == RUN && n + RUN <= (first) + (width); n += RUN) {    \
            UNROLL for (int i = 0; i < RUN; i++) running = max(running, KEY(n + i));    \
        }                                                                               \
        NO_UNROLL for (; n < (first) + (width); n += 2) running = max(running, max(KEY(n), KEY(n + 1))); \
        (best)[(first) + (count) - 1] = running;                                        \
        UNROLL for (int i = (count) - 2; i >= 0; i--) (best)[(first) + i] = running = max(running, KEY((first) + i)); \
        running = 0;                                                                    \
        UNROLL for (int i = 1; i < (count); i++) {                                      \
            running = max(running, KEY((first) + (width) + i - 1));                     \
            (best)[(first) + i] = max((best)[(first) + i], running);                    \
        }                                                                               \
    }

// The same for a whole run, of windows that reach any number of keys to each side.
#define LARGEST_IN_RUN(best, reach, KEY)                                   \
    if (2 * (reach) + 2 >= RUN) {                                          \
        LARGEST_IN_WINDOWS(best, RUN, 2 * (reach) + 1, KEY, 0)             \
    } else if ((reach) > 0) {                                              \
        LARGEST_IN_WINDOWS(best, RUN / 2, 2 * (reach) + 1, KEY, 0)         \
        LARGEST_IN_WINDOWS(best, RUN / 2, 2 * (reach) + 1, KEY, RUN / 2)   \
    } else {                                                               \
        UNROLL for (int i = 0; i < RUN; i++) (best)[i] = KEY(i);           \
    }

#if METHOD == SPANS
KERNEL largest_in_spans(GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, COVERED(image),
                        GLOBAL const Span *RESTRICT spans, int span_count, uint flip, uint first_group) {
    START_RUN(image)
    uint best[RUN];
    UNROLL for (int i = 0; i < RUN; i++) best[i] = 0;
    FOR_NEIGHBOURS(value, { best[i] = max(best[i], value); })
    STORE_RUN(target, FINISHED(best[i]))
}

#elif METHOD == BOX_IN_PLANE
#define ACROSS(n) start[n]
#define DOWN(n) start[(n) * TILE_PITCH]

// The results along x replace the keys in the tile.
KERNEL largest_in_plane(GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, COVERED(image),
                        uint flip, uint first_group) {
    LOCAL_ARRAY uint tile[TILE_ROWS * TILE_PITCH];
    const Place size = SHAPE_OF(image), corner = own_tile(size, SLAB_GROUP), place = own_run(corner);
    LOAD_TILE(tile, corner)
    group_barrier();

    uint best[ACROSS_TURNS][RUN];
    FOR_RUNS_ACROSS({
        LOCAL const uint *start = tile + at + TILE_MARGIN - reach_x;
        LARGEST_IN_RUN(best[turn], reach_x, ACROSS)
    })
    group_barrier();
    FOR_RUNS_ACROSS(UNROLL for (int i = 0; i < RUN; i++) tile[at + i] = best[turn][i];)
    group_barrier();

    if (place.y < size.y && place.x < size.x) {
        LOCAL const uint *start = tile + (place.y - corner.y) * TILE_PITCH + place.x - corner.x;
        LARGEST_IN_RUN(best[0], reach_y, DOWN)
        STORE_RUN(target, FINISHED(best[0][i]))
    }
}

#else
#define ALONG(n) VALUE_OF(AT_BYTE(GLOBAL, Pixel, line, (uint)clamp(start + (n) * spacing, 0, length - 1) * (stride * sizeof(Pixel))))

// Of the pixels `spacing` apart along an axis, `reach` of them to each side. A thread's results are
// as far apart, so that they share their pixels. `threads` are those of a line.
KERNEL largest_along_axis(GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, ulong rows, int length,
                          ulong stride, uint threads, int spacing, int reach, uint flip) {
    const ulong along = THREAD / stride, column = THREAD - along * stride, row = along / threads;
    const uint own = (uint)(along - row * threads);
    const int first = own / spacing * (RUN - 1) * spacing + own, start = first - reach * spacing;
    if (row >= rows || first >= length) return;
    const ulong origin = row * length * stride + column;
    GLOBAL const Pixel *line = source + origin;
    uint best[RUN];
    LARGEST_IN_RUN(best, reach, ALONG)
    UNROLL for (int i = 0; i < RUN; i++) {
        if (first + i * spacing < length) target[origin + (first + i * spacing) * stride] = FINISHED(best[i]);
    }
}
#endif
