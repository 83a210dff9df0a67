// Sampling at other positions, by the arithmetic of src/primitive/resample.rs.

FUNCTION Pixel pixel_at(GLOBAL const Pixel *source, Place size, int z, int y, int x) {
    const bool exists = (uint)x < (uint)size.x && (uint)y < (uint)size.y && (uint)z < (uint)size.z;
    return exists ? source[((long)z * size.y + y) * size.x + x] : (Pixel)0;
}

FUNCTION float blend(float a, float b, float fraction) { return fraction == 0.0f ? a : fma(fraction, b - a, a); }

FUNCTION float blend_plane(GLOBAL const Pixel *source, Place size, int z, int y, int x, float down, float along) {
    if (x >= 0 && x < size.x - 1 && y >= 0 && y < size.y - 1 && (uint)z < (uint)size.z) {
        GLOBAL const Pixel *above = source + ((long)z * size.y + y) * size.x + x, *below = above + size.x;
        return blend(blend((float)above[0], (float)above[1], along), blend((float)below[0], (float)below[1], along), down);
    }
    const float upper = blend((float)pixel_at(source, size, z, y, x), (float)pixel_at(source, size, z, y, x + 1), along);
    const float lower = blend((float)pixel_at(source, size, z, y + 1, x), (float)pixel_at(source, size, z, y + 1, x + 1), along);
    return blend(upper, lower, down);
}

#define ROW(n) float n##_x, float n##_y, float n##_z, float n##_1, GLOBAL const float *RESTRICT n##_shifts, uint n##_shifted

#if IS_CROP
#define CROP(n) float n##_first, float n##_start, float n##_last,
#define CENTRE(n, at) ((float)(at) + n##_first + 0.5f)
#define WITHIN(n) n = fmin(fmax(n, 0.0f), n##_last) - n##_start;
#else
#define CROP(n)
#define CENTRE(n, at) ((float)(at) + 0.5f)
#define WITHIN(n)
#endif

// Declares the position along an axis and the cell that holds it.
#define LOCATE(n)                                                                                         \
    float n = fma(n##_x, CENTRE(x, place.x + i),                                                          \
                  fma(n##_y, CENTRE(y, place.y), fma(n##_z, CENTRE(z, place.z), n##_1)));                 \
    if (n##_shifted) n += n##_shifts[first + i];                                                          \
    if (n##_shifted && !(n >= 0.0f && n < (float)from.n)) n = -2.0f;                                      \
    n -= IS_LINEAR ? 0.5f : 0.0f;                                                                         \
    WITHIN(n)                                                                                         \
    n = n > -2.0f ? (n < (float)from.n ? n : (float)from.n) : -2.0f;                                      \
    const int n##_cell = (int)n - ((float)(int)n > n);

KERNEL resample(GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, SHAPE(result), SHAPE(image),
                ROW(x), ROW(y), ROW(z), CROP(x) CROP(y) CROP(z) uint first_group) {
    START_RUN(result)
    const Place from = SHAPE_OF(image);
    const long first = ((long)place.z * size.y + place.y) * size.x + place.x;
    NO_UNROLL for (int i = 0; i < min(RUN * run_step, size.x - place.x); i += run_step) {
        LOCATE(x) LOCATE(y) LOCATE(z)
#if IS_LINEAR
        const float along = x - (float)x_cell, down = y - (float)y_cell, deep = z - (float)z_cell;
        float value = 0.0f;
        // On a GPU, a second copy of the blend would cost registers.
        if (!HAS_WARPS && deep == 0.0f) value = blend_plane(source, from, z_cell, y_cell, x_cell, down, along);
        else NO_UNROLL for (int dz = 0; dz <= (deep != 0.0f); dz++) {
            const float plane = blend_plane(source, from, z_cell + dz, y_cell, x_cell, down, along);
            value = dz == 0 ? plane : blend(value, plane, deep);
        }
#else
        const Pixel value = pixel_at(source, from, z_cell, y_cell, x_cell);
#endif
        target[first + i] = TO_RESULT(value);
    }
}
