// Along x. A group takes pairs of rows from one plane, as src/primitive/fourier/mod.rs describes.

#define BAND_PARAMETERS uint height, uint bands, uint blocks, uint block_bits, GLOBAL const uint *RESTRICT places
#define START_BAND \
    DECLARE_LINES \
    const ulong plane = SLAB_GROUP / bands; \
    const uint top = SLAB_GROUP % bands << line_bits << 1; \
    const ulong tiles = (plane * blocks * height + top) << block_bits;
// Threads side by side take the frequencies of a block, and then the next line.
#define FOR_FREQUENCIES(...) \
    NO_UNROLL for (uint task = thread_id(); task < blocks << block_bits << line_bits; task += GROUP_SIZE) { \
        const uint within = task & ((1 << block_bits) - 1), line = task >> block_bits & ((1 << line_bits) - 1); \
        const uint block = task >> block_bits >> line_bits, frequency = block << block_bits | within; \
        const ulong even = tiles + (((ulong)block * height + 2 * line) << block_bits) + within, odd = even + (1 << block_bits); \
        const bool has_even = top + 2 * line < height, has_odd = top + 2 * line + 1 < height; \
        __VA_ARGS__ \
    }

#if IS_FORWARD
KERNEL rows_forward(GLOBAL const Pixel *RESTRICT image, GLOBAL float *RESTRICT to_re, GLOBAL float *RESTRICT to_im,
                    BAND_PARAMETERS, AXIS_PARAMETERS, PLAN_PARAMETERS, GLOBAL float *workspace, uint first_group) {
    START_BAND
    NO_UNROLL for (uint task = thread_id(); task < length << line_bits; task += GROUP_SIZE) {
        const uint line = task / length, point = task - line * length, row = top + 2 * line;
        const int x = source_of(point, length, AXIS);
        const ulong at = (plane * height + row) * pixels + x;
        const float upper = x >= 0 && row < height ? (float)image[at] : 0.0f;
        const float lower = x >= 0 && row + 1 < height ? (float)image[at + pixels] : 0.0f;
        set_point(re, im, point << line_bits | line, complex_of(upper, lower));
    }
    wait_for_group();
    forward(re, im, PLAN);
    FOR_FREQUENCIES(
        Complex z = complex_of(0.0f, 0.0f), w = z;
        if (frequency <= length / 2) {
            z = point_at(re, im, places[frequency] << line_bits | line);
            w = point_at(re, im, places[opposite(frequency, length)] << line_bits | line);
        }
        if (has_even) {
            to_re[even] = (z.re + w.re) * 0.5f;
            to_im[even] = (z.im - w.im) * 0.5f;
        }
        if (has_odd) {
            to_re[odd] = (z.im + w.im) * 0.5f;
            to_im[odd] = (w.re - z.re) * 0.5f;
        }
    )
}
#else
FUNCTION float ended(float value, GLOBAL const Pixel *other, ulong at, float first, float second) {
#if defined(ENDING_SCALED)
    return value * first;
#elif defined(ENDING_QUOTIENT)
    const float dividend = (float)other[at];
    return (dividend > 0.0f ? dividend : 0.0f) / ((value > first ? value : first) + second);
#else
    const float product = (float)other[at] * value;
    return product > first ? product : 0.0f;
#endif
}

// `first` and `second` are the numbers of the ending.
KERNEL rows_backward(GLOBAL const float *RESTRICT from_re, GLOBAL const float *RESTRICT from_im,
                     GLOBAL float *RESTRICT image, GLOBAL const Pixel *other, float first, float second, uint kept,
                     BAND_PARAMETERS, PLAN_PARAMETERS, GLOBAL float *workspace, uint first_group) {
    START_BAND
    FOR_FREQUENCIES(
        if (frequency <= length / 2) {
            Complex a = complex_of(0.0f, 0.0f), b = a;
            if (has_even) a = complex_of(from_re[even], from_im[even]);
            if (has_odd) b = complex_of(from_re[odd], from_im[odd]);
            const uint own = places[frequency], mirrored = places[opposite(frequency, length)];
            if (own == mirrored) {
                set_point(re, im, own << line_bits | line, complex_of(a.re, b.re));
            } else {
                set_point(re, im, own << line_bits | line, complex_of(a.re - b.im, a.im + b.re));
                set_point(re, im, mirrored << line_bits | line, complex_of(a.re + b.im, b.re - a.im));
            }
        }
    )
    wait_for_group();
    backward(re, im, PLAN);
    NO_UNROLL for (uint task = thread_id(); task < kept << line_bits; task += GROUP_SIZE) {
        const uint line = task / kept, x = task - line * kept, row = top + 2 * line;
        const Complex pair = point_at(re, im, x << line_bits | line);
        const ulong at = (plane * height + row) * kept + x;
        if (row < height) image[at] = ended(pair.re, other, at, first, second);
        if (row + 1 < height) image[at + kept] = ended(pair.im, other, at + kept, first, second);
    }
}
#endif
