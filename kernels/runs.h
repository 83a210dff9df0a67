// For kernels in which each thread makes RUN results of one row, which are `run_step` apart.
//
// A warp's threads must read side by side, so there the runs of a row are interleaved. A CPU gets
// its vectors from neighbouring results instead.

// `count` pixels along x from an offset.
typedef struct ALIGNED(16) { int dz, dy, dx, count; } Span;

// tiles.h has its own form of the rest.
#ifndef TILE_WIDTH

// Spare threads get a z of `size.z`.
FUNCTION Place own_run(Place size, ulong thread) {
    const ulong runs = (size.x + RUN - 1) / RUN;
    const ulong row = thread / runs, plane = row / size.y;
    const int x = (int)(thread - row * runs) * (HAS_WARPS ? 1 : RUN);
    return make_place((int)min(plane, (ulong)size.z), (int)(row - plane * size.y), x);
}

// The parameters that START_RUN needs, beside `first_group`.
#define COVERED(name) SHAPE(name)

// Declares `size`, the `place` where this thread's run starts, and `run_step`. Spare threads return.
#define START_RUN(name)                                                     \
    const Place size = SHAPE_OF(name), place = own_run(size, SLAB_THREAD); \
    const int run_step = HAS_WARPS ? (size.x + RUN - 1) / RUN : 1;          \
    if (place.z == size.z) return;

// Nearly every warp has a thread at an edge, so a second path would only add to its work.
#define NEEDS_NO_CLAMP(first, last, width) (!HAS_WARPS && (first) >= 0 && (last) + RUN <= (width))

// Runs the body with `value` as each pixel `i` of the run at `x` in a row, with the edges repeated.
#define FOR_RUN(Type, row, x, width, value, body)                                \
    if (NEEDS_NO_CLAMP(x, x, width)) {                                           \
        UNROLL for (int i = 0; i < RUN; i++) {                                   \
            const Type value = (row)[(long)(x) + i];                             \
            body                                                                 \
        }                                                                        \
    } else {                                                                     \
        UNROLL for (int i = 0; i < RUN; i++) {                                   \
            const Type value = (row)[clamp((x) + i * run_step, 0, (width) - 1)]; \
            body                                                                 \
        }                                                                        \
    }

// The same for the pixels of `source` at an offset from the run's own. Here and below, the kernel
// defines the type Value and VALUE_OF(pixel), so that a tile converts each pixel only once.
#define FOR_SHIFTED(dy, dx, value, body)                                                              \
    FOR_RUN(Pixel, source + row_start(size, place.z, place.y + (dy)), place.x + (dx), size.x, pixel, { \
        const Value value = VALUE_OF(pixel);                                                          \
        body                                                                                          \
    })

// Runs the body for each pixel of the spans in turn, which `neighbour` counts, around each pixel `i`.
#define FOR_NEIGHBOURS(value, body)                                                               \
    NO_UNROLL for (int index = 0, neighbour = 0; index < span_count; index++) {                   \
        const Span span = spans[index];                                                           \
        GLOBAL const Pixel *row = source + row_start(size, place.z + span.dz, place.y + span.dy); \
        const int start = place.x + span.dx, end = start + span.count;                            \
        if (NEEDS_NO_CLAMP(start, end - 1, size.x)) {                                             \
            NO_UNROLL for (long x = start; x < end; x++, neighbour++) {                           \
                UNROLL for (int i = 0; i < RUN; i++) {                                            \
                    const Value value = VALUE_OF(row[x + i]);                                     \
                    body                                                                          \
                }                                                                                 \
            }                                                                                     \
        } else {                                                                                  \
            NO_UNROLL for (int x = start; x < end; x++, neighbour++) {                            \
                UNROLL for (int i = 0; i < RUN; i++) {                                            \
                    const Value value = VALUE_OF(row[clamp(x + i * run_step, 0, size.x - 1)]);    \
                    body                                                                          \
                }                                                                                 \
            }                                                                                     \
        }                                                                                         \
    }

// Stores `value`, an expression of `i`, for each pixel of the run that exists.
#define STORE_RUN(target, value)                                                             \
    {                                                                                        \
        const long first = ((long)place.z * size.y + place.y) * size.x + place.x;            \
        if (NEEDS_NO_CLAMP(0, place.x, size.x)) {                                            \
            UNROLL for (int i = 0; i < RUN; i++) (target)[first + i] = value;                \
        } else {                                                                             \
            UNROLL for (int i = 0; i < RUN; i++) {                                           \
                if (place.x + i * run_step < size.x) (target)[first + i * run_step] = value; \
            }                                                                                \
        }                                                                                    \
    }

#endif
