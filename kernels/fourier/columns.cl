// Along y or z. A group takes lines that lie side by side, and each thread keeps to one of them.

#if IS_FULL
// The frequency at each place along z and y, and where a line lies in the whole spectrum.
#define FULL_PARAMETERS \
    GLOBAL const uint *RESTRICT z_frequencies, GLOBAL const uint *RESTRICT y_frequencies, \
    uint depth, uint height, uint width, uint block_bits,
#define FIND_LINE \
    const uint in_block = line & ((1 << block_bits) - 1), tile_row = line >> block_bits; \
    const uint x = (depth > 1 ? tile_row / height : tile_row) << block_bits | in_block; \
    const uint line_y = depth > 1 && is_live ? y_frequencies[tile_row % height] : 0;
#define FIND_POINT \
    const uint z = depth > 1 ? z_frequencies[point] : 0, y = depth > 1 ? line_y : y_frequencies[point]; \
    const ulong own = ((ulong)z * height + y) * width + x; \
    const ulong mirrored = ((ulong)opposite(z, depth) * height + opposite(y, height)) * width + opposite(x, width);
#else
#define FULL_PARAMETERS
#define FIND_LINE
#endif

#define FOR_POINTS(count) \
    NO_UNROLL for (uint index = thread_id(), point; (point = index >> line_bits) < (count); index += GROUP_SIZE)

// The result may lie in the source's memory. The factor repeats after `factor_lines`.
KERNEL columns(GLOBAL const float *from_re, GLOBAL const float *from_im, GLOBAL float *to_re, GLOBAL float *to_im,
               ulong lines, ulong inner, uint kept,
#if HAS_FACTOR
               GLOBAL const float *RESTRICT factor_re, GLOBAL const float *RESTRICT factor_im, ulong factor_lines,
               uint conjugates,
#endif
               FULL_PARAMETERS AXIS_PARAMETERS, PLAN_PARAMETERS, GLOBAL float *workspace, uint first_group) {
    DECLARE_LINES
    const ulong line = ((ulong)SLAB_GROUP << line_bits) + (thread_id() & ((1 << line_bits) - 1));
    const bool is_live = line < lines;
    const ulong outer = line / inner, within = line - outer * inner;
    FIND_LINE
    FOR_POINTS(length) {
        Complex value = complex_of(0.0f, 0.0f);
#if IS_FULL && !GOES_FORWARD
        if (is_live && x <= width / 2) {
            FIND_POINT
            value = complex_of((from_re[own] + from_re[mirrored]) * 0.5f, (from_im[own] - from_im[mirrored]) * 0.5f);
        }
#else
        const int source = source_of(point, length, AXIS);
        const ulong at = (outer * pixels + source) * inner + within;
        if (is_live && source >= 0) value = complex_of(from_re[at], from_im[at]);
#endif
        set_point(re, im, index, value);
    }
    group_global_barrier();
#if GOES_FORWARD
    forward(re, im, PLAN);
#endif
#if HAS_FACTOR
    const ulong factor_start = (line % factor_lines - within) * length + within;
    FOR_POINTS(is_live ? length : 0) {
        const ulong at = factor_start + point * inner;
        const Complex by = complex_of(factor_re[at], conjugates ? -factor_im[at] : factor_im[at]);
        set_point(re, im, index, times(point_at(re, im, index), by));
    }
    wait_for_group();
#endif
#if HAS_FACTOR || !GOES_FORWARD
    backward(re, im, PLAN);
#endif
    FOR_POINTS(is_live ? kept : 0) {
        const Complex value = point_at(re, im, index);
#if IS_FULL && GOES_FORWARD
        FIND_POINT
        if (x <= width / 2) {
            to_re[own] = value.re;
            to_im[own] = value.im;
        }
        if (x > 0 && 2 * x < width) {
            to_re[mirrored] = value.re;
            to_im[mirrored] = -value.im;
        }
#else
        const ulong at = (outer * kept + point) * inner + within;
        to_re[at] = value.re;
        to_im[at] = value.im;
#endif
    }
}
