// The median or mode of a few pixels, by a sorting network in registers. The host defines
// OFFSETS(EACH), with EACH(n, dz, dy, dx) for each of the COUNT pixels, and the pairs of NETWORK. For
// a median the compiler drops the steps that the middle key does not need.

#define PITCH_Y (BLOCK_X + 2 * REACH_X)
#define PITCH_Z (PITCH_Y * (BLOCK_Y + 2 * REACH_Y))
#define BLOCK_KEYS (PITCH_Z * (BLOCK_Z + 2 * REACH_Z))

// A CPU sorts for several neighbouring results at once.
#if HAS_WARPS
#define LANES 1
typedef uint Keys;
#define LOAD_KEYS(first) *(first)
#define STORE_KEYS(keys, first) *(first) = (keys)
#define LANE_NUMBERS 0u
#else
#define LANES 8
typedef uint8 Keys;
#define LOAD_KEYS(first) vload8(0, first)
#define STORE_KEYS(keys, first) vstore8(keys, 0, first)
#define LANE_NUMBERS (Keys)(0, 1, 2, 3, 4, 5, 6, 7)
#endif

#define READ(n, dz, dy, dx) keys[n] = LOAD_KEYS(centre + (dz) * PITCH_Z + (dy) * PITCH_Y + (dx));
#define EXCHANGE(a, b) { const Keys low = min(keys[a], keys[b]); keys[b] = max(keys[a], keys[b]); keys[a] = low; }
#define COUNT_INSIDE(n, dz, dy, dx)                                                    \
    if ((uint)(place.z + (dz)) < (uint)size.z && (uint)(place.y + (dy)) < (uint)size.y) { \
        inside += columns + (uint)(dx) < (uint)size.x ? (Keys)1 : (Keys)0;             \
    }

FUNCTION Keys picked_keys(LOCAL const uint *centre, Place place, Place size) {
    Keys keys[COUNT];
    OFFSETS(READ)
    NETWORK
#if IS_MODE
    // Pixels outside of the image have the highest key, so they come last.
    const Keys columns = (uint)place.x + LANE_NUMBERS;
    Keys inside = 0, picked = keys[0], top = keys[0], run = 1, longest = 1;
    OFFSETS(COUNT_INSIDE)
    UNROLL for (uint n = 1; n < COUNT; n++) {
        run = keys[n] == keys[n - 1] ? run + 1 : (Keys)1;
        run = n < inside ? run : (Keys)0;
        top = n < inside ? keys[n] : top;
        picked = run > longest ? keys[n] : picked;
        longest = max(longest, run);
    }
#else
    const Keys picked = keys[COUNT / 2], top = keys[COUNT - 1];
#endif
    return IS_NAN_KEY(top) ? top : picked;
}

KERNEL pick_by_network(GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, SHAPE(image),
                       uint first_group) {
    LOCAL_ARRAY uint block[BLOCK_KEYS];
    const Place size = SHAPE_OF(image), corner = corner_of(SLAB_GROUP, make_place(BLOCK_Z, BLOCK_Y, BLOCK_X), size);
    NO_UNROLL for (uint index = thread_id(); index < BLOCK_KEYS; index += GROUP_SIZE) {
        const Place at = make_place(corner.z - REACH_Z + (REACH_Z > 0 ? index / PITCH_Z : 0),
                                    corner.y - REACH_Y + index % PITCH_Z / PITCH_Y, corner.x - REACH_X + index % PITCH_Y);
        block[index] = IS_MODE && !is_inside(at, size) ? ~0u : filter_key(source[nearest_index(at, size)], 0);
    }
    group_barrier();
    NO_UNROLL for (uint index = thread_id() * LANES; index < BLOCK_Z * BLOCK_Y * BLOCK_X; index += GROUP_SIZE * LANES) {
        const int z = BLOCK_Z > 1 ? index / (BLOCK_Y * BLOCK_X) : 0, y = index / BLOCK_X % BLOCK_Y, x = index % BLOCK_X;
        const Place place = make_place(corner.z + z, corner.y + y, corner.x + x);
        if (!is_inside(place, size)) continue;
        uint keys[LANES];
        STORE_KEYS(picked_keys(block + (z + REACH_Z) * PITCH_Z + (y + REACH_Y) * PITCH_Y + x + REACH_X, place, size), keys);
        GLOBAL Result *results = target + ((long)place.z * size.y + place.y) * size.x + place.x;
        UNROLL for (int i = 0; i < LANES; i++) {
            if (i == 0 || place.x + i < size.x) results[i] = TO_RESULT(from_filter_key(keys[i], 0));
        }
    }
}
