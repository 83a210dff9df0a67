// Histograms and Otsu's level. The arithmetic is that of src/primitive/histogram.rs and otsu.rs.

#define PIXEL_IS_WIDE_INTEGER (!PIXEL_IS_FLOAT && PIXEL_SIZE == 4)

typedef struct {
    long origin;
    float scale, offset, span;
} Binning;

// Between two order keys.
FUNCTION Binning binning_over(uint low_key, uint high_key) {
    const bool is_empty = low_key > high_key;
    const Pixel low = is_empty ? (Pixel)0 : from_order_key(low_key);
    const Pixel high = is_empty ? (Pixel)0 : from_order_key(high_key);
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
    if (use_range) binning = binning_over(~range[0], range[1]);
    COUNT_PIXELS(source, pixels, counts, value, value == value ? bin_of(value, binning, (float)(bins - 1)) : NO_BIN)
}

#else
KERNEL count_bins(GLOBAL const Pixel *RESTRICT source, ulong pixels, GLOBAL uint *counts, uint bins,
                  GLOBAL const uint *RESTRICT range, uint use_range,
                  long origin, float scale, float offset, float span) {
    LOCAL_ARRAY uint counters[LOCAL_COUNTERS];
    const uint thread = thread_id();
    Binning binning = {origin, scale, offset, span};
    if (use_range) binning = binning_over(~range[0], range[1]);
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

// The variance between two classes is proportional to gap^2 / weight.
FUNCTION Wide weight_of(ulong dark, ulong count) {
    return multiply(widen(dark > 0 ? dark : 1), widen(count > dark ? count - dark : 1));
}

FUNCTION ulong most_outliers(ulong count) {
    return count < FEWEST_PIXELS ? 0 : count < PIXELS_PER_OUTLIER ? 1 : count / PIXELS_PER_OUTLIER;
}

// At a number of half bins from the centre of the first.
FUNCTION Pixel value_at(int halves, uint low, uint high) {
#if PIXEL_IS_FLOAT
    const Binning binning = binning_over(low, high);
    return (binning.offset + (float)halves * 0.5f * binning.span / 255.0f) / binning.scale;
#else
    return from_order_key(low + (uint)((ulong)(high - low) * halves / 510));
#endif
}

// Runs the body on this thread's share of the pixels from `start` to `end`, in a lone group.
#define FOR_EACH_PIXEL_ALONE(source, start, end, value, body)                                          \
    for (ulong first = start + thread_id() * PACK_PIXELS; first < end; first += GROUP_SIZE * PACK_PIXELS) { \
        const Pack pack = load_pack(source, end, first);                                               \
        UNROLL for (int i = 0; i < PACK_PIXELS; i++) {                                                 \
            const Pixel value = pack.at[i];                                                            \
            if (first + i < end) body                                                                  \
        }                                                                                              \
    }

// Local counters have 32 bits.
#define PIXELS_PER_COUNT ((ulong)1 << 30)

// One group, with a thread for each of the 256 bins. If outliers crowd the other pixels, it reads the
// image again by itself: that is rare, and so all other calls need no further launch or wait.
KERNEL choose_otsu_level(GLOBAL const Pixel *RESTRICT source, ulong pixels, GLOBAL const ulong *RESTRICT counts,
                         GLOBAL const uint *RESTRICT range, GLOBAL Pixel *RESTRICT level) {
    LOCAL_ARRAY ulong in_bin[GROUP_SIZE], pixels_so_far[GROUP_SIZE], total_so_far[GROUP_SIZE];
    LOCAL_ARRAY Wide squares[GROUP_SIZE];
    LOCAL_ARRAY int best[GROUP_SIZE], bulk_bins[2];
    LOCAL_ARRAY uint keys[2], counters[GROUP_SIZE];
    LOCAL_ARRAY ulong outliers[1];
    const int bin = thread_id();
    in_bin[bin] = counts[bin];
    if (bin < 2) {
        keys[bin] = range[bin];
        bulk_bins[bin] = bin * (GROUP_SIZE - 1);
    }
    for (int look = 0; look < 2; look++) {
        const ulong dark = group_running_sum(pixels_so_far, in_bin[bin]);
        const ulong dark_total = group_running_sum(total_so_far, in_bin[bin] * bin);
        const ulong count = pixels_so_far[GROUP_SIZE - 1], total = total_so_far[GROUP_SIZE - 1];
        const ulong bright = count - dark;
        const ulong spare = most_outliers(count);
        if (dark > spare && dark - in_bin[bin] <= spare) bulk_bins[0] = bin;
        if (bright <= spare && bright + in_bin[bin] > spare) bulk_bins[1] = bin;

        const Wide gap =
            subtract(multiply(widen(total - dark_total), widen(dark)), multiply(widen(dark_total), widen(bright)));
        squares[bin] = multiply(gap, gap);
        best[bin] = bin;
        group_barrier();
        for (int reach = GROUP_SIZE / 2; reach > 0; reach /= 2) {
            if (bin < reach) {
                const int a = best[bin], b = best[bin + reach];
                const int order = compare(multiply(squares[a], weight_of(pixels_so_far[b], count)),
                                          multiply(squares[b], weight_of(pixels_so_far[a], count)));
                best[bin] = order > 0 ? a : order < 0 ? b : min(a, b);
            }
            group_barrier();
        }

        const uint low = ~keys[0], high = keys[1];
        if (bin == 0) {
            const int chosen = best[0];
            const ulong darker = pixels_so_far[chosen];
            bool is_usable = look == 0;
            if (look == 1) {
                ulong second_moment = 0;
                for (int other = 0; other < GROUP_SIZE; other++) second_moment += in_bin[other] * (other * other);
                const Wide sum = widen(total_so_far[GROUP_SIZE - 1]);
                const Wide variance = subtract(multiply(widen(count), widen(second_moment)), multiply(sum, sum));
                const Wide spread = multiply(weight_of(darker, count), variance);
                const ulong smaller = darker < count - darker ? darker : count - darker;
                const bool is_noise = 100 * smaller >= HALF_PERCENT * count &&
                                      compare(multiply(squares[chosen], widen(100)),
                                              multiply(spread, widen(NOISE_PERCENT))) < 0;
                const bool is_wide = PIXEL_IS_FLOAT || high - low >= LEAST_INTEGER_SPAN;
                is_usable = is_wide && smaller > CLASS_PER_OUTLIER * outliers[0] && !is_noise;
            }
            if (is_usable) *level = value_at(2 * chosen + (darker - in_bin[chosen] <= most_outliers(count)), low, high);

            int first = bulk_bins[0], end = bulk_bins[1] + 1;
            while (end - first <= NARROW_BINS && first > 0 && in_bin[first - 1] > 0) first--;
            while (end - first <= NARROW_BINS && end < GROUP_SIZE && in_bin[end] > 0) end++;
            const bool is_crowded = look == 0 && low < high && (PIXEL_IS_FLOAT || high - low >= GROUP_SIZE) &&
                                    end - first <= NARROW_BINS && chosen < end;
            bulk_bins[0] = first;
            bulk_bins[1] = is_crowded ? end : 0;
            outliers[0] = count - pixels_so_far[end - 1] + (first > 0 ? pixels_so_far[first - 1] : 0);
        }
        group_barrier();
        const int first_bin = bulk_bins[0], end_bin = bulk_bins[1];
        if (end_bin == 0) break;

        if (bin < 2) keys[bin] = 0;
        group_barrier();
        const Pixel above = value_at(first_bin > 0 ? 2 * (first_bin - 1) : 0, low, high);
        const Pixel up_to = end_bin < GROUP_SIZE ? value_at(2 * end_bin, low, high) : from_order_key(high);
        uint least = ~0u, most = 0;
        FOR_EACH_PIXEL_ALONE(source, 0, pixels, value, {
            if (is_finite(value) && (first_bin == 0 || value > above) && value <= up_to) {
                least = min(least, order_key(value));
                most = max(most, order_key(value));
            }
        })
        atomic_max(keys, ~least);
        atomic_max(keys + 1, most);
        in_bin[bin] = counters[bin] = 0;
        group_barrier();

        const Binning binning = binning_over(~keys[0], keys[1]);
        const ulong counted = binning.span > 0.0f ? pixels : 0;
        for (ulong start = 0; start < counted; start += PIXELS_PER_COUNT) {
            const ulong end = counted - start > PIXELS_PER_COUNT ? start + PIXELS_PER_COUNT : counted;
            FOR_EACH_PIXEL_ALONE(source, start, end, value, {
                if (value == value) atomic_add(counters + bin_of(value, binning, 255.0f), 1u);
            })
            group_barrier();
            in_bin[bin] += counters[bin];
            counters[bin] = 0;
            group_barrier();
        }
    }
}
#endif
