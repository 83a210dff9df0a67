// A later axis, where sources are near: each quad of pixels searches outward. A survey of a few in each line
// tells whether that is cheaper than the envelope, and the kernels of the other method return at once.

typedef struct {
    // Summed over the samples, in units of STEPS_PER_COST.
    uint cost;
    uint has_far_pixels;
} Survey;

#define SURVEY_ARGUMENTS GLOBAL const Survey *RESTRICT survey, uint most_cost
#define SOURCES_ARE_NEAR (survey->cost <= most_cost && !survey->has_far_pixels)

// Tries the quad that starts `apart` pixels from the results' own, to one `side`, which is 1 or -1.
FUNCTION Results try_quad(Results best, GLOBAL const float *squares, GLOBAL const uint *ids, Axis axis, int first, int apart,
                          int side) {
    const Quad others = load_squares(squares, axis, first + side * apart);
    float sums[QUAD][QUAD], least[QUAD];
    bool may_change_ids = false;
    UNROLL for (int own = 0; own < QUAD; own++) {
        UNROLL for (int other = 0; other < QUAD; other++) {
            sums[own][other] = as_float(others.at[other]) + square_of(axis, (float)apart + side * (other - own));
            least[own] = other == 0 ? sums[own][0] : lesser(sums[own][other], least[own]);
        }
        may_change_ids |= least[own] <= lesser(best.squares[own], axis.limit);
    }
    if (LABELS && may_change_ids) {
        const Quad other_ids = load_quad(ids, axis, first + side * apart, 0u);
        UNROLL for (int own = 0; own < QUAD; own++) {
            const float winning = lesser(least[own], best.squares[own]);
            uint id = best.squares[own] == winning ? best.ids[own] : 0u;
            UNROLL for (int other = 0; other < QUAD; other++) id = max(id, sums[own][other] == winning ? other_ids.at[other] : 0u);
            best.ids[own] = id;
        }
    }
    UNROLL for (int own = 0; own < QUAD; own++) best.squares[own] = lesser(least[own], best.squares[own]);
    return best;
}

// For a quad of one line. It goes on while a pixel could still gain, and at most `*steps` far. Then it leaves
// there how far it went.
FUNCTION Results search_outward(GLOBAL const float *squares, GLOBAL const uint *ids, Axis axis, int first, int *steps) {
    Results best;
    UNROLL for (int i = 0; i < QUAD; i++) {
        best.squares[i] = first + i < axis.length ? FAR : 0.0f;
        best.ids[i] = 0;
    }
    best = try_quad(best, squares, ids, axis, first, 0, 1);
    const int most_steps = min(*steps, max(first, axis.length - 1 - first));
    int apart = QUAD;
    NO_UNROLL for (; apart <= most_steps; apart += QUAD) {
        float largest = best.squares[0];
        UNROLL for (int i = 1; i < QUAD; i++) largest = greater(best.squares[i], largest);
        const float least_extra = square_of(axis, (float)apart - (QUAD - 1));
        if (LABELS ? least_extra > lesser(largest, axis.limit) : least_extra >= largest) break;
        if (apart <= first) best = try_quad(best, squares, ids, axis, first, apart, -1);
        if (first + apart < axis.length) best = try_quad(best, squares, ids, axis, first, apart, 1);
    }
    *steps = apart - QUAD;
    return best;
}

// Of short lines, only one in `lines_apart` is looked at.
KERNEL survey_distances(AXIS_ARGUMENTS, GLOBAL const float *RESTRICT squares, GLOBAL const uint *RESTRICT ids, int samples,
                        uint lines_apart, GLOBAL Survey *survey) {
    LOCAL_ARRAY uint all_steps, most_steps;
    if (thread_id() == 0) all_steps = most_steps = 0;
    group_barrier();
    const Axis axis = AXIS;
    const Part sample = part_at(axis, THREAD * lines_apart + (uint)thread_id() % lines_apart, samples);
    if (sample.exists) {
        // The samples shift from row to row, so that a regular pattern cannot hide between them.
        const int first = sample.index * SAMPLE_SPACING;
        const int position = first + (uint)sample.outer * 37u % min(length - first, SAMPLE_SPACING);
        const ulong start = line_start(axis, sample, length);
        int steps = FAR_STEPS;
        search_outward(squares + start, ids + (LABELS ? start : 0), axis, position & -QUAD, &steps);
        if (steps > 0) {
            atomic_add(&all_steps, (uint)steps);
            atomic_max(&most_steps, (uint)steps);
        }
    }
    group_barrier();
    if (thread_id() == 0) {
        if (most_steps == FAR_STEPS) atomic_or(&survey->has_far_pixels, 1u);
        else atomic_add(&survey->cost, all_steps / STEPS_PER_COST);
    }
}

KERNEL search_axis(AXIS_ARGUMENTS, GLOBAL const float *RESTRICT squares, GLOBAL const uint *RESTRICT ids,
                   GLOBAL float *RESTRICT new_squares, GLOBAL uint *RESTRICT new_ids, uint finishes, uint was_surveyed,
                   SURVEY_ARGUMENTS) {
    if (was_surveyed && !SOURCES_ARE_NEAR) return;
    const Axis axis = AXIS;
    const Part quad = part_at(axis, THREAD, (uint)(length + QUAD - 1) / QUAD);
    if (!quad.exists) return;
    const ulong start = line_start(axis, quad, length);
    int steps = length;
    const Results best = search_outward(squares + start, ids + (LABELS ? start : 0), axis, quad.index * QUAD, &steps);
    store_results(new_squares, new_ids, start, axis, quad.index * QUAD, best, finishes);
}
