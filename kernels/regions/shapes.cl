// What a run adds to the tables of its object's place and shape.

#if defined(EXTENTS)
FUNCTION Row row_of(LabelRun run, Scene scene) {
    const uint corner[3] = {run.x, run.row % scene.height, run.row / scene.height};
    Row row;
    set_long(&row, 0, run.length);
    UNROLL for (int axis = 0; axis < 3; axis++) {
        const uint further = axis == 0 ? run.length - 1 : 0;
        set_long(&row, 1 + axis, (ulong)run.length * corner[axis] + run.length * further / 2);
        row.word[SUMS * SUM_WORDS + axis] = ~corner[axis];
        row.word[SUMS * SUM_WORDS + 3 + axis] = corner[axis] + further;
    }
    return row;
}
KERNEL add_extents(ADDING_PARAMETERS) { ADD_RUNS }

#elif defined(OUTER_RUNS)
FUNCTION Row row_of(LabelRun run, Scene scene) {
    const Row row = {{~scene.index, scene.index}};
    return row;
}
KERNEL find_outer_runs(ADDING_PARAMETERS) { ADD_RUNS }

#elif defined(PRODUCTS)
FUNCTION Row row_of(LabelRun run, Scene scene) {
    const long x = run.x, y = run.row % scene.height, z = run.row / scene.height, area = run.length;
    const uint steps = run.length * (run.length - 1) / 2;
    const long sum_x = area * x + steps;
    Row row;
    set_wide(&row, 0, wide_sum(wide_product(sum_x, x), wide_of(steps * x + steps * (2 * run.length - 1) / 3)));
    set_wide(&row, 1, wide_product(sum_x, y));
    set_wide(&row, 2, wide_product(sum_x, z));
    set_wide(&row, 3, wide_product(area * y, y));
    set_wide(&row, 4, wide_product(area * y, z));
    set_wide(&row, 5, wide_product(area * z, z));
    return row;
}
KERNEL add_products(ADDING_PARAMETERS) { ADD_RUNS }

#elif defined(RIMS) || defined(SELF_OVERLAPS)
// A run is looked at in stretches that fit a word of bits, with a margin on both sides.
#define MARGIN 2
#define STRETCH (32 - 2 * MARGIN)

// A bit for each pixel of a stretch from `x` and of its margins, which is set where the labels hold `id`.
FUNCTION uint matches(Scene scene, uint id, int x, int y, int z, int length) {
    if ((uint)y >= scene.height || (uint)z >= scene.depth) return 0;
    const int from = max(x - MARGIN, 0), count = min(x + length + MARGIN, (int)scene.width) - from;
    const ulong start = ((ulong)z * scene.height + y) * scene.width + from;
    const int skipped = start % PACK_PIXELS;
    ulong bits = 0;
    NO_UNROLL for (int at = 0; at < skipped + count; at += PACK_PIXELS) {
        const Pack pack = load_pack(scene.source, scene.pixels, start - skipped + at);
        uint equal = 0;
        UNROLL for (int i = 0; i < PACK_PIXELS; i++) equal |= pack.at[i] == id ? 1u << i : 0u;
        bits |= (ulong)equal << at;
    }
    return ((uint)(bits >> skipped) & ~0u >> (32 - count)) << (from - x + MARGIN);
}

#if defined(RIMS)
FUNCTION uint rim_of(uint above, uint own, uint below) { return own & ~(above & below & own << 1 & own >> 1); }

FUNCTION Row row_of(LabelRun run, Scene scene) {
    const uint id = scene.source[(ulong)run.row * scene.width + run.x];
    const int y = run.row % scene.height, z = run.row / scene.height;
    uint straight = 0, slanted = 0;
    NO_UNROLL for (int done = 0; done < (int)run.length; done += STRETCH) {
        const int length = min((int)run.length - done, STRETCH);
        uint lines[5];
        UNROLL for (int line = 0; line < 5; line++) lines[line] = matches(scene, id, run.x + done, y + line - 2, z, length);
        const uint above = rim_of(lines[0], lines[1], lines[2]), own = rim_of(lines[1], lines[2], lines[3]);
        const uint below = rim_of(lines[2], lines[3], lines[4]);
        for (uint rest = own & ((1u << length) - 1) << MARGIN; rest != 0; rest &= rest - 1) {
            const uint pixel = rest & (0u - rest), sides = pixel << 1 | pixel >> 1;
            const uint corners = popcount(above & sides) + popcount(below & sides);
            const uint faces = popcount(own & sides) + popcount(above & pixel) + popcount(below & pixel);
            straight += (uint)((ulong)STRAIGHT_HALVES >> 2 * (5 * corners + faces)) & 3;
            slanted += (uint)((ulong)SLANTED_HALVES >> 2 * (5 * corners + faces)) & 3;
        }
    }
    Row row;
    set_long(&row, 0, straight);
    set_long(&row, 1, slanted);
    return row;
}
KERNEL add_rims(ADDING_PARAMETERS) { ADD_RUNS }

#else
// The middle of a box of 3 x 3 x 3, counted in row-major order.
#define MIDDLE 13

FUNCTION Row row_of(LabelRun run, Scene scene) {
    const uint id = scene.source[(ulong)run.row * scene.width + run.x];
    const int y = run.row % scene.height, z = run.row / scene.height;
    uint counts[SUMS];
    UNROLL for (int i = 0; i < SUMS; i++) counts[i] = 0;
    NO_UNROLL for (int done = 0; done < (int)run.length; done += STRETCH) {
        const int length = min((int)run.length - done, STRETCH);
        UNROLL for (int line = MIDDLE / 3; line < 9; line++) {
            const uint bits = matches(scene, id, run.x + done, y + line % 3 - 1, z + line / 3 - 1, length);
            UNROLL for (int column = 0; column < 3; column++) {
                const uint shifted = bits >> (MARGIN + column - 1) & ((1u << length) - 1);
                if (3 * line + column > MIDDLE) counts[3 * line + column - MIDDLE - 1] += popcount(shifted);
            }
        }
    }
    Row row;
    UNROLL for (int i = 0; i < SUMS; i++) set_long(&row, i, counts[i]);
    return row;
}
KERNEL add_self_overlaps(ADDING_PARAMETERS) { ADD_RUNS }
#endif

#else
FUNCTION float distance_from_centre(LabelRun run, uint step, Scene scene) {
    GLOBAL const float *centre = scene.source + 3 * (ulong)run.label;
    const float dy = (float)(run.row % scene.height) - centre[1], dz = (float)(run.row / scene.height) - centre[2];
    const float dx = (float)(run.x + step) - centre[0];
    return sqrt(fma(dx, dx, dy * dy + dz * dz));
}

#if defined(FARTHEST)
FUNCTION Row row_of(LabelRun run, Scene scene) {
    const float first = distance_from_centre(run, 0, scene), last = distance_from_centre(run, run.length - 1, scene);
    const Row row = {{max(as_uint(first) & ~SIGN, as_uint(last) & ~SIGN)}};
    return row;
}
KERNEL find_farthest(ADDING_PARAMETERS) { ADD_RUNS }

#else
FUNCTION Row row_of(LabelRun run, Scene scene) {
    const uint farthest = scene.scales[run.label];
    float sum = 0.0f;
    for (uint step = 0; step < run.length; step++) sum += distance_from_centre(run, step, scene);
    Row row;
    set_wide(&row, 0, wide_of(is_finite(as_float(farthest)) ? (long)scaled(sum, 180 - (int)(farthest >> 23)) : 0));
    return row;
}
KERNEL add_distances(ADDING_PARAMETERS) { ADD_RUNS }
#endif
#endif
