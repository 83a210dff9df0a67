// The sums over a run's pixels, and what they add to its object's tables.

typedef struct ALIGNED(16) { uint low, high; long sum, moment; ulong squares; } RunSums;

FUNCTION bool are_finite(uint low_key, uint high_key) {
    return is_finite(from_order_key(low_key)) && is_finite(from_order_key(high_key));
}

// The exponent of the unit in which pixels between these keys are counted.
FUNCTION int unit_between(uint low_key, uint high_key) {
#if PIXEL_IS_FLOAT
    return (int)(max(as_uint(from_order_key(low_key)) & ~SIGN, as_uint(from_order_key(high_key)) & ~SIGN) >> 23) - 166;
#else
    return 0;
#endif
}

FUNCTION long in_units(Pixel value, int unit) {
#if PIXEL_IS_FLOAT
    return (long)rint(scaled(value, -unit));
#else
    return value;
#endif
}

FUNCTION int square_shift(RunSums sums) {
    const int unit = unit_between(sums.low, sums.high);
    const long range = in_units(from_order_key(sums.high), unit) - in_units(from_order_key(sums.low), unit);
    return PIXEL_SIZE < 4 ? 0 : 32 - (int)clz((uint)(range >> 27));
}

// Only the keys.
FUNCTION RunSums range_of(LabelRun run, GLOBAL const Pixel *source, ulong pixels, uint width) {
    const ulong start = (ulong)run.row * width + run.x;
    RunSums sums = {~0u, 0, 0, 0, 0};
    FOR_PIXELS_OF_RUN(source, pixels, start, run.length, value, {
        sums.low = min(sums.low, order_key(value));
        sums.high = max(sums.high, order_key(value));
    })
    return sums;
}

FUNCTION RunSums sums_of(LabelRun run, GLOBAL const Pixel *source, ulong pixels, uint width) {
    RunSums sums = range_of(run, source, pixels, width);
    if (!are_finite(sums.low, sums.high)) return sums;
    const ulong start = (ulong)run.row * width + run.x;
    const int unit = unit_between(sums.low, sums.high), shift = square_shift(sums);
    const long least = in_units(from_order_key(sums.low), unit);
    FOR_PIXELS_OF_RUN(source, pixels, start, run.length, value, {
        const long units = in_units(value, unit);
        const uint excess = (uint)((units - least) >> shift);
        sums.sum += units;
        sums.moment += units * i;
        sums.squares += (ulong)excess * excess;
    })
    return sums;
}

#if defined(RANGES)
FUNCTION Row row_of(LabelRun run, Scene scene) {
    const RunSums range = range_of(run, scene.source, scene.pixels, scene.width);
    const Row row = {{~range.low, range.high}};
    return row;
}
KERNEL add_ranges(ADDING_PARAMETERS) { ADD_RUNS }

#elif defined(POWERS) || defined(POWERS_AND_MOMENTS)
FUNCTION Row row_of(LabelRun run, Scene scene) {
    const uint low = ~scene.scales[2 * (ulong)run.label], high = scene.scales[2 * (ulong)run.label + 1];
    const RunSums sums = sums_of(run, scene.source, scene.pixels, scene.width);
    const int own_unit = unit_between(sums.low, sums.high), finer = own_unit - unit_between(low, high);
    Wide sum = wide_of(0), squares = wide_of(0);
    if (are_finite(low, high)) {
        const long least = in_units(from_order_key(sums.low), own_unit);
        squares = wide_shifted(wide_of(sums.squares), 2 * square_shift(sums));
        squares = wide_shifted(wide_sum(squares, wide_product(least, 2 * sums.sum - run.length * least)), 2 * finer);
        sum = wide_shifted(wide_of(sums.sum), PIXEL_IS_FLOAT ? SUM_FRACTION_BITS + finer : 0);
    }
    Row row;
    set_wide(&row, 0, sum);
    set_wide(&row, 1, squares);
#if defined(POWERS_AND_MOMENTS)
    const uint corner[3] = {run.x, run.row % scene.height, run.row / scene.height};
    UNROLL for (int axis = 0; axis < 3; axis++) {
        Wide moment = wide_sum(wide_product(sums.sum, corner[axis]), wide_of(axis == 0 ? sums.moment : 0));
        if (are_finite(low, high)) moment = wide_shifted(moment, PIXEL_IS_FLOAT ? MOMENT_FRACTION_BITS + finer : 0);
        else moment = wide_of(!are_finite(sums.low, sums.high) && (axis == 0 || corner[axis] == 0));
        set_wide(&row, 2 + axis, moment);
    }
#endif
    return row;
}
KERNEL add_powers(ADDING_PARAMETERS) { ADD_RUNS }

#else
KERNEL measure_runs(GLOBAL const LabelRun *RESTRICT runs, ulong count, uint width, GLOBAL const Pixel *RESTRICT source,
                    ulong pixels, GLOBAL RunSums *RESTRICT sums) {
    if (THREAD < count) sums[THREAD] = sums_of(runs[THREAD], source, pixels, width);
}
#endif
