// A later axis at any distance, second half. Each candidate gets the span of pixels at which neither of its
// neighbours on the hull beats it by more than rounding could undo. Most spans are empty, and the others
// overlap only at ties and near ties, which are settled by the float32 sums themselves.

typedef struct {
    // 1 / (2 size²), which turns a difference of squares into steps.
    float steps_per_square;
    // Bounds on what rounding does to a comparison of two sums; see src/gpu/nearest/envelope.rs.
    float doubt_per_step, doubt_per_square, least_doubt;
} Rounding;

// Where a candidate's parabola crosses a rival's, in steps from the candidate, and how far around that either
// may win.
typedef struct {
    float offset, doubt;
} Crossing;

FUNCTION Crossing crossing_of(Axis axis, Rounding rounding, Candidate self, Candidate rival) {
    const float apart = rival.position - self.position, share = 1.0f / apart;
    const float shift = (rival.square - self.square) * rounding.steps_per_square * share;
    const float furthest = fma(fabs(apart), 0.5f, fabs(shift)), within_line = lesser(furthest, (float)axis.length);
    const float least = LABELS ? fma(self.square, rounding.doubt_per_square, rounding.least_doubt) : rounding.least_doubt;
    const float doubt = fma(within_line * within_line, rounding.doubt_per_step, least) * fabs(share);
    const Crossing crossing = {fma(apart, 0.5f, shift), fma(furthest, CROSSING_ERROR, doubt)};
    return crossing;
}

typedef struct {
    int first, last;
} Span;

// In one word: 24 bits of its start, and 8 of its length as a float, rounded up.
#define DROPPED_LENGTH_BITS 20

FUNCTION uint packed_span(float first, float last) {
    const uint length = as_uint(last - first + 1.0f) - as_uint(1.0f);
    return (uint)first << 8 | (length + (1u << DROPPED_LENGTH_BITS) - 1) >> DROPPED_LENGTH_BITS;
}

FUNCTION Span unpacked_span(uint packed) {
    const int first = packed >> 8, length = (int)as_float(((packed & 0xff) << DROPPED_LENGTH_BITS) + as_uint(1.0f));
    const Span span = {first, first + length - 1};
    return span;
}

// The candidates whose spans meet a band, as maxima that start from 0: the first counted back from the line's
// end, and the last from 1. Claims on a whole stretch of bands are kept once, at its first band.
typedef struct ALIGNED(8) {
    uint first_from_end, end;
} Claim;

typedef struct {
    Claim on_band, on_stretch;
} Claims;

#define STRETCH 32

FUNCTION void claim_bands(GLOBAL Claims *claims, Axis axis, Span bands, Span candidates) {
    NO_UNROLL for (int band = bands.first; band <= bands.last;) {
        const bool is_stretch = band % STRETCH == 0 && band + STRETCH - 1 <= bands.last;
        GLOBAL Claim *claim = is_stretch ? &claims[band * axis.stride].on_stretch : &claims[band * axis.stride].on_band;
        atomic_max(&claim->first_from_end, (uint)(axis.length - candidates.first));
        atomic_max(&claim->end, (uint)candidates.last + 1);
        band += is_stretch ? STRETCH : 1;
    }
}

// A band's corners that are on the whole line's hull, and the nearest such corners outside it, or NONE.
typedef struct {
    uint corners;
    int before, after;
} Rivals;

FUNCTION Rivals rivals_of(GLOBAL const Bridge *bridges, Axis axis, int band, uint corners) {
    const int start = band * BAND;
    Rivals rivals = {corners, NONE, NONE};
    NO_UNROLL for (int run = 1; run < bands_in_line(axis); run *= 2) {
        const int middle = (band & -run) | run;
        if (middle >= bands_in_line(axis)) continue;
        const Bridge bridge = bridges[middle * axis.stride];
        const int left = bridge.left - start, right = bridge.right - start;
        if (bridge.left == NONE || bridge.right == NONE || left >= BAND || right < 0) continue;
        if (left < 0) rivals.before = bridge.left;
        if (right >= BAND) rivals.after = bridge.right;
        rivals.corners &= left >= 0 ? (2u << left) - 1 : right < BAND ? ~0u << right : 0u;
    }
    return rivals;
}

FUNCTION Candidate rival_at(GLOBAL const float *line, Axis axis, int position) {
    const Candidate missing = {FAR, FAR};
    return position != NONE ? candidate_at(line, axis, position) : missing;
}

// Spans lie line by line, in whole bands.
FUNCTION ulong first_span(Axis axis, Part band) { return (band.outer * axis.stride + band.inner) * bands_in_line(axis) * BAND; }

// Marks the candidates whose span is not empty, and tells the bands in those spans. No span goes beyond `reach`.
// A NaN, from a missing rival or from squares at the ends of float32's range, rules nothing out.
KERNEL find_spans(AXIS_ARGUMENTS, SURVEY_ARGUMENTS, GLOBAL const float *RESTRICT squares, GLOBAL const uint *RESTRICT hulls,
                  GLOBAL const Bridge *RESTRICT bridges, float steps_per_square, float doubt_per_step, float doubt_per_square,
                  float least_doubt, float reach, GLOBAL uint *RESTRICT spans, GLOBAL Claims *claims, GLOBAL uint *marks,
                  int mark_words) {
    if (SOURCES_ARE_NEAR) return;
    const Axis axis = AXIS;
    const Part band = part_at(axis, THREAD, bands_in_line(axis));
    if (!band.exists || hulls[THREAD] == 0) return;
    const Rounding rounding = {steps_per_square, doubt_per_step, doubt_per_square, least_doubt};
    const int start = band.index * BAND;
    const ulong first_band = line_start(axis, band, bands_in_line(axis));
    const Rivals rivals = rivals_of(bridges + first_band, axis, band.index, hulls[THREAD]);
    GLOBAL const float *line = squares + line_start(axis, band, length);
    const Band own = load_band(line, axis, start);

    Band lasts;
    Candidate rival = rival_at(line, axis, rivals.after);
    OVER_BAND for (int i = BAND - 1; i >= 0; i--) {
        const Candidate self = {(float)start + i, own.at[i]};
        lasts.at[i] = NONE;
        if (self.square == FAR) continue;
        const Crossing crossing = crossing_of(axis, rounding, self, rival);
        lasts.at[i] = lesser(self.position + floor(lesser(crossing.offset + crossing.doubt, reach)), length - 1);
        if (rivals.corners >> i & 1) rival = self;
    }

    uint winners = 0;
    float first_of_all = FAR, last_of_all = 0.0f;
    GLOBAL Quad *own_spans = (GLOBAL Quad *)(spans + first_span(axis, band) + start);
    Quad packed;
    rival = rival_at(line, axis, rivals.before);
    OVER_BAND for (int i = 0; i < BAND; i++) {
        const Candidate self = {(float)start + i, own.at[i]};
        packed.at[i % QUAD] = 0;
        if (lasts.at[i] >= 0.0f) {
            const Crossing crossing = crossing_of(axis, rounding, self, rival);
            const float first = greater(self.position + ceil(greater(crossing.offset - crossing.doubt, -reach)), 0.0f);
            if (first <= lasts.at[i]) {
                winners |= 1u << i;
                first_of_all = lesser(first, first_of_all);
                last_of_all = greater(lasts.at[i], last_of_all);
                packed.at[i % QUAD] = packed_span(first, lasts.at[i]);
            }
        }
        if (rivals.corners >> i & 1) rival = self;
        if (i % QUAD == QUAD - 1 && winners >> (i + 1 - QUAD) != 0) own_spans[i / QUAD] = packed;
    }
    if (winners == 0) return;
    const Span bands = {(int)((uint)first_of_all / BAND), (int)((uint)last_of_all / BAND)};
    const Span claimants = {start + lowest_bit(winners), start + highest_bit(winners)};
    claim_bands(claims + first_band, axis, bands, claimants);
    add_marks(marks + line_start(axis, band, mark_words), axis, start / WORD_BITS, winners << start % WORD_BITS);
}

#if LABELS
// The least of these has the least square, and of equal squares the larger id.
typedef ulong Nearest;
FUNCTION Nearest nearest_of(float square, uint id) { return (ulong)as_uint(square) << 32 | (ulong)~id; }
FUNCTION float square_in(Nearest nearest) { return as_float((uint)(nearest >> 32)); }
FUNCTION uint id_in(Nearest nearest) { return ~(uint)nearest; }
#else
typedef uint Nearest;
FUNCTION Nearest nearest_of(float square, uint id) { return as_uint(square); }
FUNCTION float square_in(Nearest nearest) { return as_float(nearest); }
FUNCTION uint id_in(Nearest nearest) { return 0u; }
#endif

// Where a thread keeps the results of its band: on a GPU, in a bank of its own.
#define OWN_SLOT(offset) (HAS_WARPS ? (offset) * GROUP_SIZE + thread_id() : thread_id() * BAND + (offset))

// Each thread tries the marked candidates that claim its band, each on the pixels of its span.
KERNEL paint_spans(AXIS_ARGUMENTS, SURVEY_ARGUMENTS, GLOBAL const float *RESTRICT squares, GLOBAL const uint *RESTRICT ids,
                   GLOBAL const uint *RESTRICT spans, GLOBAL const Claims *RESTRICT claims, GLOBAL const uint *RESTRICT marks,
                   int mark_words, GLOBAL float *RESTRICT new_squares, GLOBAL uint *RESTRICT new_ids, uint finishes) {
    LOCAL_ARRAY Nearest best[GROUP_SIZE * BAND];
    if (SOURCES_ARE_NEAR) return;
    const Axis axis = AXIS;
    const Part band = part_at(axis, THREAD, bands_in_line(axis));
    if (!band.exists) return;
    OVER_BAND for (int offset = 0; offset < BAND; offset++) best[OWN_SLOT(offset)] = nearest_of(FAR, 0u);
    const Claim narrow = claims[THREAD].on_band, wide = claims[THREAD - (uint)band.index % STRETCH * stride].on_stretch;
    const int start = band.index * BAND, end = max(narrow.end, wide.end);
    const ulong line = line_start(axis, band, length);
    marks += line_start(axis, band, mark_words);
    spans += first_span(axis, band);

    int first = length - max(narrow.first_from_end, wide.first_from_end);
    NO_UNROLL while (first < end) {
        const int word = (uint)first / WORD_BITS, word_start = word * WORD_BITS;
        uint rest = marks[word * stride] & ~0u << (first - word_start) & ~0u >> max(word_start + WORD_BITS - end, 0);
        NO_UNROLL while (rest != 0) {
            const int candidate = word_start + highest_bit(rest);
            rest ^= 1u << highest_bit(rest);
            const Span span = unpacked_span(spans[candidate]);
            const int first_offset = max(span.first - start, 0), last_offset = min(span.last - start, BAND - 1);
            if (first_offset > last_offset) continue;
            const float square = squares[line + candidate * stride];
            const uint id = LABELS ? ids[line + candidate * stride] : 0u;
            float steps = start + first_offset - candidate;
            LOCAL Nearest *slot = best + OWN_SLOT(first_offset);
            NO_UNROLL for (; slot <= best + OWN_SLOT(last_offset); slot += OWN_SLOT(1) - OWN_SLOT(0), steps += 1.0f) {
                *slot = min(nearest_of(square + square_of(axis, steps), id), *slot);
            }
        }
        first = word_start + WORD_BITS < end ? mark_beyond(marks, axis, word, true) : end;
    }
    OVER_BAND for (int offset = 0; offset < BAND; offset += QUAD) {
        Results results;
        UNROLL for (int i = 0; i < QUAD; i++) {
            results.squares[i] = square_in(best[OWN_SLOT(offset + i)]);
            results.ids[i] = id_in(best[OWN_SLOT(offset + i)]);
        }
        if (start + offset < length) store_results(new_squares, new_ids, line, axis, start + offset, results, finishes);
    }
}
