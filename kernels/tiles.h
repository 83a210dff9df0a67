// The macros of runs.h for a small neighbourhood within a plane. A group brings a tile and its
// margins into local memory, so each pixel is fetched about once. A thread's run goes down a column.

// An odd pitch keeps threads that walk down a column in different banks.
#define TILE_PITCH (TILE_WIDTH + 2 * TILE_MARGIN + 1)
#define TILE_ROWS (TILE_HEIGHT + 2 * TILE_MARGIN)

#define COVERED(name) SHAPE(name), int reach_y, int reach_x

FUNCTION Place own_tile(Place size, uint group) { return corner_of(group, make_place(1, TILE_HEIGHT, TILE_WIDTH), size); }

#define LOAD_LANES 16
#define LOAD_TURNS ((TILE_PITCH - 1) / LOAD_LANES)

// Row 0 is `reach_y` above the corner. Column 0 is always TILE_MARGIN before it, which keeps loads aligned.
#define LOAD_TILE(tile, corner)                                                                              \
    {                                                                                                        \
        const int lane = (uint)thread_id() % LOAD_LANES, first_row = (uint)thread_id() / LOAD_LANES;         \
        const ulong row_bytes = (ulong)(uint)size.x * sizeof(Pixel);                                         \
        ulong columns[LOAD_TURNS];                                                                           \
        UNROLL for (int turn = 0; turn < LOAD_TURNS; turn++) {                                               \
            const int x = corner.x + lane + (turn * LOAD_LANES - TILE_MARGIN);                               \
            columns[turn] = (ulong)(uint)min(turn * LOAD_LANES < TILE_MARGIN ? max(x, 0) : x, size.x - 1) * sizeof(Pixel); \
        }                                                                                                    \
        LOCAL Value *slots = tile + first_row * TILE_PITCH + lane;                                           \
        NO_UNROLL for (int y = corner.y - reach_y + first_row; y < corner.y + TILE_HEIGHT + reach_y;         \
                       y += GROUP_SIZE / LOAD_LANES, slots += GROUP_SIZE / LOAD_LANES * TILE_PITCH) {        \
            const ulong row = (ulong)(uint)corner.z * (uint)size.y + (uint)clamp(y, 0, size.y - 1);          \
            GLOBAL const uchar *line = (GLOBAL const uchar *)source + row * row_bytes;                       \
            UNROLL for (int turn = 0; turn < LOAD_TURNS; turn++) {                                           \
                slots[turn * LOAD_LANES] = VALUE_OF(AT_BYTE(GLOBAL, Pixel, line, columns[turn]));            \
            }                                                                                                \
        }                                                                                                    \
    }

// For a pass along x: the runs in all loaded rows, of which a thread gets one or two. Each
// starts `at` an index of the tile, less the margin. 32 neighbouring threads take four runs in each
// of eight rows, which puts them in different banks.
#define ACROSS_TURNS 2
#define FOR_RUNS_ACROSS(body)                                                                  \
    UNROLL for (int turn = 0; turn < ACROSS_TURNS; turn++) {                                   \
        const uint own = thread_id(), first_row = own / 64 * 8 + own % 8;                      \
        const int at = (turn * TILE_HEIGHT + first_row) * TILE_PITCH + own % 64 / 8 * RUN;     \
        if (turn == 0 || (int)first_row < 2 * reach_y) { body }                                \
    }

FUNCTION Place own_run(Place corner) {
    return make_place(corner.z, corner.y + (uint)thread_id() / TILE_WIDTH * RUN, corner.x + (uint)thread_id() % TILE_WIDTH);
}

#define START_RUN(name)                                                                       \
    LOCAL_ARRAY Value tile[TILE_ROWS * TILE_PITCH];                                           \
    const Place size = SHAPE_OF(name), corner = own_tile(size, SLAB_GROUP), place = own_run(corner); \
    LOAD_TILE(tile, corner)                                                                   \
    group_barrier();                                                                          \
    if (place.y >= size.y || place.x >= size.x) return;                                       \
    LOCAL const Value *centre = tile + (place.y - corner.y + reach_y) * TILE_PITCH + place.x - corner.x + TILE_MARGIN;

#define FOR_SHIFTED(dy, dx, value, body)                            \
    UNROLL for (int i = 0; i < RUN; i++) {                          \
        const Value value = centre[((dy) + i) * TILE_PITCH + (dx)]; \
        body                                                        \
    }

#define FOR_NEIGHBOURS(value, body)                                                     \
    NO_UNROLL for (int index = 0, neighbour = 0; index < span_count; index++) {         \
        const Span span = spans[index];                                                 \
        NO_UNROLL for (int dx = span.dx; dx < span.dx + span.count; dx++, neighbour++) { \
            FOR_SHIFTED(span.dy, dx, value, body)                                       \
        }                                                                               \
    }

#define STORE_RUN(target, value)                                                      \
    {                                                                                 \
        const long first = ((long)place.z * size.y + place.y) * size.x + place.x;     \
        if (place.y + RUN <= size.y) {                                                \
            UNROLL for (int i = 0; i < RUN; i++) (target)[first + (long)i * size.x] = value; \
        } else {                                                                      \
            UNROLL for (int i = 0; i < RUN; i++) {                                    \
                if (place.y + i < size.y) (target)[first + (long)i * size.x] = value; \
            }                                                                         \
        }                                                                             \
    }
