// Means and variances over a box, by the levels of src/primitive/moments.rs. Between launches, each
// part of a group has an image of its own, and those follow each other in one buffer.
//
// Only the kernel that METHOD names is compiled. With HAS_GROUPS the source holds groups, not
// pixels. With IS_LAST the target gets the statistic, not groups.
#define SMALL_BOX 0
#define WHOLE_AXIS 1
#define ONE_LEVEL 2

#define INPUT_PARTS (HAS_GROUPS ? PARTS : 1)

FUNCTION long volume_of(Place size) { return (long)size.z * size.y * size.x; }

FUNCTION void store_result(GLOBAL Result *result, long volume, Group group, ENDING) {
#if IS_LAST
    *result = finished(group, option, pixels);
#else
    UNROLL for (int part = 0; part < PARTS; part++, result += volume) *result = group.part[part];
#endif
}

#if METHOD == SMALL_BOX
typedef Pixel Value;
#define VALUE_OF(pixel) (pixel)

// Half of the run at a time, or a variance would not fit the registers.
#define SHARE (PARTS == 1 ? RUN : RUN / 2)

// The only level along x, then the only one along y. A thread's results share their rows.
KERNEL merge_small_box(GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, COVERED(image),
                       GLOBAL const Merge *RESTRICT down, GLOBAL const Merge *RESTRICT across, ENDING,
                       uint first_group) {
    START_RUN(image)
    NO_UNROLL for (int top = 0; top < RUN; top += SHARE) {
        LOCAL const Pixel *corner = centre + (top - reach_y) * TILE_PITCH - reach_x;
        Group total[SHARE], rows[SHARE];
        UNROLL for (int i = 0; i < SHARE; i++) rows[i] = single(corner[i * TILE_PITCH], option);
        NO_UNROLL for (int x = 1; x <= 2 * reach_x; x++) {
            UNROLL for (int i = 0; i < SHARE; i++) rows[i] = merged(rows[i], single(corner[i * TILE_PITCH + x], option), across[x]);
        }
        UNROLL for (int i = 0; i < SHARE; i++) total[i] = rows[i];
        // Two rows enter at a time, since a box has as many below its centre as above.
        NO_UNROLL for (int y = 1; y <= 2 * reach_y; y += 2) {
            LOCAL const Pixel *first = corner + (y + SHARE - 1) * TILE_PITCH;
            Group entering[2] = {single(first[0], option), single(first[TILE_PITCH], option)};
            NO_UNROLL for (int x = 1; x <= 2 * reach_x; x++) {
                UNROLL for (int n = 0; n < 2; n++) entering[n] = merged(entering[n], single(first[n * TILE_PITCH + x], option), across[x]);
            }
            UNROLL for (int n = 0; n < 2; n++) {
                UNROLL for (int i = 0; i < SHARE; i++) {
                    rows[i] = i + 1 < SHARE ? rows[(i + 1) % SHARE] : entering[n];
                    total[i] = merged(total[i], rows[i], down[y + n]);
                }
            }
        }
        UNROLL for (int i = 0; i < SHARE; i++) {
            const long index = ((long)place.z * size.y + place.y + top + i) * size.x + place.x;
            if (place.y + top + i < size.y) store_result(target + index, volume_of(size), total[i], option, pixels);
        }
    }
}

#elif METHOD == WHOLE_AXIS
FUNCTION Group load_input(LOCAL const Part *first) { return HAS_GROUPS ? load_group(first) : single_value(*first); }

#define MOST_SINGLE_MERGES 6
#define NO_RESULT (~0u)
#define MERGE_TERMS(load, first)                                                                  \
    {                                                                                             \
        const Merge merge = *merges++;                                                            \
        UNROLL for (int i = 0; i < RUN; i++) total[i] = merged(total[i], load((first) + i * GROUP_SIZE), merge); \
    }

// All levels along an axis, in local memory. Lines that lie side by side form strips, `lanes` wide.
// The strips, each with `radius` more slots at both ends, are laid end to end. A group takes a
// stretch of those slots, and the last 2 * `radius` of them only serve the others. `merges`
// lacks the first of each level, which is the slot's own pixel or group.
KERNEL merge_axis(GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, uint volume, uint length,
                  uint stride, uint lane_bits, uint strips, GLOBAL const Merge *RESTRICT merges, uint radius,
                  uint level_count, ENDING) {
    // Slots near the end read on into the next plane, or the spare room; their results go unused.
    LOCAL_ARRAY Part planes[(PARTS + INPUT_PARTS) * PLANE + PLANE / 2];
    LOCAL Part *earlier = planes + thread_id(), *input = earlier + PARTS * PLANE;
    if (ALONG_X) { stride = 1; lane_bits = 0; }
    const uint lanes = 1u << lane_bits, lane = thread_id() & (lanes - 1), slots = (PLANE >> lane_bits) - 2 * radius;
    const uint padded = length + 2 * radius, strips_in_row = (stride + lanes - 1) >> lane_bits;

    Group total[RUN];
    uint results[RUN];
    UNROLL for (int i = 0; i < RUN; i++) {
        const uint own = (uint)(i * GROUP_SIZE + thread_id()) >> lane_bits, slot = group_id() * slots + own;
        const uint strip = min(slot / padded, strips - 1), position = slot - strip * padded;
        const uint row = strip / strips_in_row, column = ((strip - row * strips_in_row) << lane_bits) + lane;
        const uint line = row * (length * stride) + min(column, stride - 1);
        GLOBAL const Pixel *pixel = source + (line + clamp((int)(position - radius), 0, (int)length - 1) * stride);
        UNROLL for (int part = 0; part < INPUT_PARTS; part++, pixel += volume) input[part * PLANE + i * GROUP_SIZE] = (float)*pixel;
        results[i] = (own < slots) & (position < length) & (column < stride) ? line + position * stride : NO_RESULT;
    }
    UNROLL for (int i = 0; i < RUN / 2; i++) input[INPUT_PARTS * PLANE + i * GROUP_SIZE] = 0.0f;
    group_barrier();

    UNROLL for (int i = 0; i < RUN; i++) total[i] = load_input(input + i * GROUP_SIZE);
    NO_UNROLL for (uint covered = 1, later = level_count - 1;; later--) {
        const uint width = (2 * radius + 1) >> 2 * later;
        LOCAL const Part *next = input + (covered << lane_bits);
        UNROLL for (uint n = 0; n < MOST_SINGLE_MERGES; n++, next += lanes) {
            if (n == width - covered) break;
            MERGE_TERMS(load_input, next)
        }
        if (later == 0) break;
        group_barrier();
        UNROLL for (int i = 0; i < RUN; i++) store_group(earlier + i * GROUP_SIZE, total[i]);
        group_barrier();
        UNROLL for (int n = 1; n < 4; n++) MERGE_TERMS(load_group, earlier + (n * width << lane_bits))
        covered = 4 * width;
    }

    UNROLL for (int i = 0; i < RUN; i++) {
        if (results[i] != NO_RESULT) store_result(target + results[i], volume, total[i], option, pixels);
    }
}

#else
// One level along `axis`, for any radius. It and the `earlier` level start `radius` before the input.
KERNEL merge_level(GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, SHAPE(level), SHAPE(image),
                   GLOBAL const float *RESTRICT earlier, SHAPE(earlier), GLOBAL const Merge *RESTRICT merges,
                   int merge_count, int axis, int radius, ENDING, uint first_group) {
    START_RUN(level)
    Group total[RUN], term[RUN];
    UNROLL for (int i = 0; i < RUN; i++) total[i] = nothing();
    NO_UNROLL for (int index = 0; index < merge_count; index++) {
        const Merge merge = merges[index];
        const int shift = merge.second ? merge.first : merge.first - radius, x = place.x + (axis == 2 ? shift : 0);
        const Place from = make_place(merge.second ? earlier_depth : image_depth, merge.second ? earlier_height : image_height,
                                      merge.second ? earlier_width : image_width);
        const long row = row_start(from, place.z + (axis == 0 ? shift : 0), place.y + (axis == 1 ? shift : 0));
        if (merge.second || HAS_GROUPS) {
            UNROLL for (int part = 0; part < PARTS; part++) {
                GLOBAL const float *floats = (merge.second ? earlier : (GLOBAL const float *)source) + part * volume_of(from) + row;
                FOR_RUN(float, floats, x, from.x, value, { term[i].part[part] = value; })
            }
        } else {
            FOR_RUN(Pixel, source + row, x, from.x, value, { term[i] = single(value, option); })
        }
        merge_run(total, term, merge);
    }
#if IS_LAST
    STORE_RUN(target, finished(total[i], option, pixels))
#else
    UNROLL for (int part = 0; part < PARTS; part++) STORE_RUN(target + part * volume_of(size), total[i].part[part])
#endif
}
#endif
