// Histograms and Otsu's level. The arithmetic is that of src/primitive/histogram.rs and otsu.rs.

#define PIXEL_IS_WIDE_INTEGER (!PIXEL_IS_FLOAT && PIXEL_SIZE == 4)

typedef struct {
    long origin;
    float scale, offset, span;
} Binning;

// From the keys that find_range left.
FUNCTION Binning binning_over(GLOBAL const uint *range) {
    const bool is_empty = ~range[0] > range[1];
    const Pixel low = is_empty ? (Pixel)0 : from_order_key(~range[0]);
    const Pixel high = is_empty ? (Pixel)0 : from_order_key(range[1]);
    Binning binning;
#if PIXEL_IS_WIDE_INTEGER
    binning.origin = low;
    binning.scale = 1.0f;
    binning.offset = 0.0f;
    binning.span = (float)((long)high - low);
#else
    binning.origin = 0;
    binning.scale = (float)high - (float)low > 1e36f ? 1.0f / 1024.0f : 1.0f;
    binning.offset = (float)low * binning.scale;
    binning.span = (float)high * binning.scale - binning.offset;
#endif
    return binning;
}

FUNCTION uint bin_of(Pixel pixel, Binning binning, float last_bin) {
#if PIXEL_IS_WIDE_INTEGER
    const float value = (float)((long)pixel - binning.origin);
#else
    const float value = (float)pixel;
#endif
    const float position = (value * binning.scale - binning.offset) / binning.span * last_bin + 0.5f;
    return (uint)(int)(position > 0.0f ? (position < last_bin ? position : last_bin) : 0.0f);
}

#if HAS_MANY_BINS
KERNEL count_many_bins(GLOBAL const Pixel *RESTRICT source, ulong pixels, GLOBAL uint *counts, uint bins,
                       GLOBAL const uint *RESTRICT range, uint use_range,
                       long origin, float scale, float offset, float span) {
    Binning binning = {origin, scale, offset, span};
    if (use_range) binning = binning_over(range);
    COUNT_PIXELS(source, pixels, counts, value, value == value ? bin_of(value, binning, (float)(bins - 1)) : NO_BIN)
}

#else
KERNEL count_bins(GLOBAL const Pixel *RESTRICT source, ulong pixels, GLOBAL uint *counts, uint bins,
                  GLOBAL const uint *RESTRICT range, uint use_range,
                  long origin, float scale, float offset, float span) {
    LOCAL_ARRAY uint counters[LOCAL_COUNTERS];
    const uint thread = thread_id();
    Binning binning = {origin, scale, offset, span};
    if (use_range) binning = binning_over(range);
    const float last_bin = (float)(bins - 1);

    // Background crowds into a few bins, so neighbouring threads count in different copies.
    const uint copies = min(LOCAL_COUNTERS / bins, 32u);
    const uint copy = thread % copies;
    for (uint index = thread; index < bins * copies; index += GROUP_SIZE) counters[index] = 0;
    group_barrier();
    FOR_EACH_PIXEL(source, pixels, value, {
        if (value == value) atomic_add(counters + bin_of(value, binning, last_bin) * copies + copy, 1u);
    })
    group_barrier();
    for (uint bin = thread; bin < bins; bin += GROUP_SIZE) {
        uint count = 0;
        for (uint index = 0; index < copies; index++) count += counters[bin * copies + (index + bin) % copies];
        if (count > 0) add_to_count(counts, bin, count);
    }
}

// An unsigned integer of 256 bits, lowest limb first.
#define LIMBS 8
typedef struct { uint limb[LIMBS]; } Wide;

FUNCTION Wide widen(ulong value) {
    Wide wide;
    UNROLL for (int i = 0; i < LIMBS; i++) wide.limb[i] = i == 0 ? (uint)value : i == 1 ? (uint)(value >> 32) : 0u;
    return wide;
}

FUNCTION Wide multiply(Wide a, Wide b) {
    Wide product = widen(0);
    UNROLL for (int i = 0; i < LIMBS; i++) {
        ulong carry = 0;
        UNROLL for (int j = 0; j < LIMBS; j++) {
            if (i + j < LIMBS) {
                carry += (ulong)a.limb[i] * b.limb[j] + product.limb[i + j];
                product.limb[i + j] = (uint)carry;
                carry >>= 32;
            }
        }
    }
    return product;
}

FUNCTION Wide subtract(Wide a, Wide b) {
    long carry = 0;
    UNROLL for (int i = 0; i < LIMBS; i++) {
        carry += (long)a.limb[i] - b.limb[i];
        a.limb[i] = (uint)carry;
        carry >>= 32;
    }
    return a;
}

FUNCTION int compare(Wide a, Wide b) {
    int order = 0;
    UNROLL for (int i = 0; i < LIMBS; i++) order = a.limb[i] == b.limb[i] ? order : a.limb[i] > b.limb[i] ? 1 : -1;
    return order;
}

// One group, with a thread for each of the 256 bins.
KERNEL choose_otsu_level(GLOBAL const ulong *RESTRICT counts, GLOBAL const uint *RESTRICT range,
                         GLOBAL Pixel *RESTRICT level) {
    LOCAL_ARRAY ulong pixels_so_far[GROUP_SIZE], total_so_far[GROUP_SIZE];
    LOCAL_ARRAY Wide squares[GROUP_SIZE], weights[GROUP_SIZE];
    LOCAL_ARRAY int best[GROUP_SIZE];
    const int bin = thread_id();
    const ulong dark = group_running_sum(pixels_so_far, counts[bin]);
    const ulong dark_total = group_running_sum(total_so_far, counts[bin] * bin);
    const ulong bright = pixels_so_far[GROUP_SIZE - 1] - dark;
    const ulong bright_total = total_so_far[GROUP_SIZE - 1] - dark_total;

    // The variance between the classes is proportional to gap^2 / weight.
    const Wide gap = subtract(multiply(widen(bright_total), widen(dark)), multiply(widen(dark_total), widen(bright)));
    squares[bin] = multiply(gap, gap);
    weights[bin] = multiply(widen(dark > 0 ? dark : 1), widen(bright > 0 ? bright : 1));
    best[bin] = bin;
    group_barrier();
    for (int reach = GROUP_SIZE / 2; reach > 0; reach /= 2) {
        if (bin < reach) {
            const int a = best[bin], b = best[bin + reach];
            const int order = compare(multiply(squares[a], weights[b]), multiply(squares[b], weights[a]));
            best[bin] = order > 0 ? a : order < 0 ? b : min(a, b);
        }
        group_barrier();
    }
    if (bin == 0) {
#if PIXEL_IS_FLOAT
        const Binning binning = binning_over(range);
        *level = (binning.offset + (float)best[0] * binning.span / 255.0f) / binning.scale;
#else
        *level = from_order_key(~range[0] + (uint)((ulong)(range[1] - ~range[0]) * best[0] / 255));
#endif
    }
}
#endif
