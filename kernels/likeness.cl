// Means of alike neighbours, in the order of arithmetic that src/primitive/likeness.rs gives.

typedef float Value;
#define VALUE_OF(pixel) (float)(pixel)

FUNCTION float power_of_two(float exponent) {
    exponent = fmin(fmax(exponent, LOWEST_EXPONENT), 0.0f);
    const float shifted = exponent + ROUNDER, rest = exponent - (shifted - ROUNDER);
    const float factor = fma(fma(fma(fma(TERM_4, rest, TERM_3), rest, TERM_2), rest, TERM_1), rest, 1.0f);
    return as_float(as_uint(factor) + (as_uint(shifted) << 23));
}

#if !HAS_PATCHES
// `settings` holds the scale, and then each neighbour's exponent.
KERNEL by_pixels(GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, COVERED(image),
                 GLOBAL const Span *RESTRICT spans, int span_count, GLOBAL const float *RESTRICT settings,
                 uint first_group) {
    START_RUN(image)
    const float scale = settings[0];
    float pixels[RUN], sums[RUN], totals[RUN];
    FOR_SHIFTED(0, 0, value, { pixels[i] = value; sums[i] = totals[i] = 0.0f; })
    FOR_NEIGHBOURS(value, {
        const float step = value - pixels[i];
        const float weight = power_of_two(fma(step * step, scale, settings[neighbour + 1]));
        sums[i] = fma(weight, step, sums[i]);
        totals[i] += weight;
    })
    STORE_RUN(target, TO_RESULT(pixels[i] + sums[i] / totals[i]))
}
#elif IN_SQUARES
#define PITCH (SIDE + 2 * MOST_MARGIN)

// A group brings a square and its margins into local memory, and shares the sums of the patches' rows.
KERNEL by_squares(GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, SHAPE(image), SHAPE(patch),
                  GLOBAL const Span *RESTRICT spans, int span_count, GLOBAL const float *RESTRICT settings,
                  uint first_group) {
    LOCAL_ARRAY float pixels[PITCH * PITCH], rows[(SIDE + 2 * MOST_MARGIN) * SIDE];
    const Place size = SHAPE_OF(image);
    const Place corner = corner_of(SLAB_GROUP, make_place(1, SIDE, SIDE), size);
    for (int at = thread_id(); at < PITCH * PITCH; at += GROUP_SIZE) {
        const Place place = make_place(corner.z, corner.y + at / PITCH - MOST_MARGIN, corner.x + at % PITCH - MOST_MARGIN);
        pixels[at] = (float)source[nearest_index(place, size)];
    }
    const int x = (uint)thread_id() % SIDE, band = (uint)thread_id() / SIDE, y = band * RUN;
    const int column = MOST_MARGIN * PITCH + MOST_MARGIN + x;
    const float scale = settings[0];
    float sums[RUN], totals[RUN];
    UNROLL for (int i = 0; i < RUN; i++) sums[i] = totals[i] = 0.0f;
    NO_UNROLL for (int index = 0, neighbour = 0; index < span_count; index++) {
        const Span span = spans[index];
        NO_UNROLL for (int dx = span.dx; dx < span.dx + span.count; dx++, neighbour++) {
            const int offset = span.dy * PITCH + dx;
            group_barrier();
            NO_UNROLL for (int row = band; row < SIDE + 2 * PATCH_Y; row += GROUP_SIZE / SIDE) {
                LOCAL const float *own = pixels + column + (row - PATCH_Y) * PITCH;
                float along = 0.0f;
                UNROLL for (int at = -PATCH_X; at <= PATCH_X; at++) {
                    const float step = own[at + offset] - own[at];
                    along += step * step;
                }
                rows[row * SIDE + x] = along;
            }
            group_barrier();
            const float exponent = settings[neighbour + 1];
            UNROLL for (int i = 0; i < RUN; i++) {
                float unlike = 0.0f;
                UNROLL for (int row = 0; row <= 2 * PATCH_Y; row++) unlike += rows[(y + i + row) * SIDE + x];
                const int own = column + (y + i) * PITCH;
                const float weight = power_of_two(fma(unlike, scale, exponent));
                sums[i] = fma(weight, pixels[own + offset] - pixels[own], sums[i]);
                totals[i] += weight;
            }
        }
    }
    UNROLL for (int i = 0; i < RUN; i++) {
        const Place place = make_place(corner.z, corner.y + y + i, corner.x + x);
        const float mean = pixels[column + (y + i) * PITCH] + sums[i] / totals[i];
        if (is_inside(place, size)) target[nearest_index(place, size)] = TO_RESULT(mean);
    }
}
#else
// A thread's run goes down a column, so its patches share their rows, and a warp reads side by side.
KERNEL by_patches(GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, SHAPE(image), SHAPE(patch),
                  GLOBAL const Span *RESTRICT spans, int span_count, GLOBAL const float *RESTRICT settings,
                  uint first_group) {
    const Place size = SHAPE_OF(image), radii = SHAPE_OF(patch);
    const ulong bands = (size.y + RUN - 1) / RUN, band = SLAB_THREAD / size.x;
    if (band >= bands * size.z) return;
    const Place own = make_place(band / bands, band % bands * RUN, SLAB_THREAD - band * size.x);
    float pixels[RUN], sums[RUN], totals[RUN];
    UNROLL for (int i = 0; i < RUN; i++) {
        pixels[i] = (float)source[nearest_index(make_place(own.z, own.y + i, own.x), size)];
        sums[i] = totals[i] = 0.0f;
    }
    NO_UNROLL for (int index = 0, neighbour = 0; index < span_count; index++) {
        const Span span = spans[index];
        NO_UNROLL for (int dx = span.dx; dx < span.dx + span.count; dx++, neighbour++) {
            float unlike[RUN];
            UNROLL for (int i = 0; i < RUN; i++) unlike[i] = 0.0f;
            NO_UNROLL for (int row = 0; row < RUN + 2 * radii.y; row++) {
                const int y = own.y + row - radii.y;
                float along = 0.0f;
#if IS_STACK
                NO_UNROLL for (int x = own.x - radii.x; x <= own.x + radii.x; x++) {
                    float column = 0.0f;
                    NO_UNROLL for (int z = own.z - radii.z; z <= own.z + radii.z; z++) {
                        const Place there = make_place(z + span.dz, y + span.dy, x + dx);
                        const float step = (float)source[nearest_index(there, size)] -
                                           (float)source[nearest_index(make_place(z, y, x), size)];
                        column += step * step;
                    }
                    along += column;
                }
#else
                GLOBAL const Pixel *ours = source + row_start(size, own.z, y);
                GLOBAL const Pixel *theirs = source + row_start(size, own.z + span.dz, y + span.dy);
                NO_UNROLL for (int x = own.x - radii.x; x <= own.x + radii.x; x++) {
                    const float step = (float)theirs[clamp(x + dx, 0, size.x - 1)] - (float)ours[clamp(x, 0, size.x - 1)];
                    along += step * step;
                }
#endif
                UNROLL for (int i = 0; i < RUN; i++) {
                    if ((uint)(row - i) <= 2u * radii.y) unlike[i] += along;
                }
            }
            GLOBAL const Pixel *column = source + nearest_index(make_place(own.z + span.dz, 0, own.x + dx), size);
            UNROLL for (int i = 0; i < RUN; i++) {
                const float step = (float)column[(long)clamp(own.y + i + span.dy, 0, size.y - 1) * size.x] - pixels[i];
                const float weight = power_of_two(fma(unlike[i], settings[0], settings[neighbour + 1]));
                sums[i] = fma(weight, step, sums[i]);
                totals[i] += weight;
            }
        }
    }
    UNROLL for (int i = 0; i < RUN; i++) {
        const long at = ((long)own.z * size.y + own.y + i) * size.x + own.x;
        if (own.y + i < size.y) target[at] = TO_RESULT(pixels[i] + sums[i] / totals[i]);
    }
}
#endif
