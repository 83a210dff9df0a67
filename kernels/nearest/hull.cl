// A later axis at any distance, first half. Each finite square is a candidate, whose sums along the line
// form a parabola. Those on the lower envelope are the lower convex hull of the points
// (position, square + (size * position)²). A thread finds the hull of a band, and a binary tree of bridges
// joins the bands. Rounding may bend this hull a little, which can cost time but never changes a result:
// envelope.cl only takes from it the rivals against which it tests each candidate.

FUNCTION int bands_in_line(Axis axis) { return (uint)(axis.length + BAND - 1) / BAND; }

// A GPU keeps a band in registers only if the loops over it are unrolled. A CPU would only compile for longer.
#if HAS_WARPS
#define OVER_BAND UNROLL
#else
#define OVER_BAND NO_UNROLL
#endif

typedef struct {
    float at[BAND];
} Band;

FUNCTION Band load_band(GLOBAL const float *line, Axis axis, int start) {
    Band band;
    OVER_BAND for (int first = 0; first < BAND; first += QUAD) {
        const Quad quad = load_squares(line, axis, start + first);
        UNROLL for (int i = 0; i < QUAD; i++) band.at[first + i] = as_float(quad.at[i]);
    }
    return band;
}

typedef struct {
    float position, square;
} Candidate;

FUNCTION Candidate candidate_at(GLOBAL const float *line, Axis axis, int position) {
    const Candidate candidate = {(float)position, line[position * axis.stride]};
    return candidate;
}

// Whether `other` lies above the straight line from `left` to `right`.
FUNCTION bool is_above(Axis axis, Candidate left, Candidate right, Candidate other) {
    const float edge = right.position - left.position, reach = other.position - left.position;
    const float rise = fma(axis.size * axis.size * reach, other.position - right.position, other.square - left.square);
    return edge * rise > reach * (right.square - left.square);
}

// Leaves a bit for each corner of a band's hull. A point is one if every edge to it is less steep than every edge
// from it. To try all pairs takes no longer than a stack would, and keeps the threads in step.
KERNEL find_band_hulls(AXIS_ARGUMENTS, SURVEY_ARGUMENTS, GLOBAL const float *RESTRICT squares, GLOBAL uint *RESTRICT hulls) {
    if (SOURCES_ARE_NEAR) return;
    const Axis axis = AXIS;
    const Part band = part_at(axis, THREAD, bands_in_line(axis));
    if (!band.exists) return;
    Band heights = load_band(squares + line_start(axis, band, length), axis, band.index * BAND), steepest_to;
    float lowest = FAR;
    OVER_BAND for (int i = 0; i < BAND; i++) lowest = lesser(heights.at[i], lowest);
    uint corners = 0;
    if (lowest < FAR) {
        OVER_BAND for (int i = 0; i < BAND; i++) {
            heights.at[i] = fma(size * size, (float)(i * i), heights.at[i] - lowest);
            steepest_to.at[i] = -FAR;
        }
        OVER_BAND for (int i = 0; i < BAND; i++) {
            if (!(heights.at[i] < FAR)) continue;
            float flattest_from = FAR;
            OVER_BAND for (int later = i + 1; later < BAND; later++) {
                const float slope = (heights.at[later] - heights.at[i]) * (1.0f / (later - i));
                flattest_from = lesser(slope, flattest_from);
                steepest_to.at[later] = greater(slope, steepest_to.at[later]);
            }
            corners |= steepest_to.at[i] < flattest_from ? 1u << i : 0u;
        }
    }
    hulls[THREAD] = corners;
}

// The edge that joins the hulls of two runs of bands, kept at the second run's first band. If a run has no
// candidate its end is NONE, and the other end is any corner.
typedef struct ALIGNED(8) {
    int left, right;
} Bridge;

// Of one line.
typedef struct {
    GLOBAL const float *squares;
    GLOBAL const uint *hulls;
    GLOBAL const Bridge *bridges;
} Tree;

// Of the `count` bands from `first`, a power of two that may reach beyond the line. NONE if they have none.
FUNCTION int first_corner(Tree tree, Axis axis, int first, int count) {
    NO_UNROLL for (count >>= 1; count > 0; count >>= 1) {
        if (first + count < bands_in_line(axis) && tree.bridges[(first + count) * axis.stride].left == NONE) first += count;
    }
    const uint corners = tree.hulls[first * axis.stride];
    return corners != 0 ? first * BAND + lowest_bit(corners) : NONE;
}

FUNCTION bool touches_after(Tree tree, Axis axis, int left, int right, Candidate viewer, bool from_the_right) {
    return is_above(axis, candidate_at(tree.squares, axis, left), candidate_at(tree.squares, axis, right), viewer) == from_the_right;
}

// The corner at which the tangent from a candidate outside these bands touches their hull.
FUNCTION int tangent_corner(Tree tree, Axis axis, int first, int count, int position, bool from_the_right) {
    const Candidate viewer = candidate_at(tree.squares, axis, position);
    NO_UNROLL for (count >>= 1; count > 0; count >>= 1) {
        if (first + count >= bands_in_line(axis)) continue;
        const Bridge bridge = tree.bridges[(first + count) * axis.stride];
        if (bridge.right == NONE) continue;
        if (bridge.left == NONE || touches_after(tree, axis, bridge.left, bridge.right, viewer, from_the_right)) first += count;
    }
    const int start = first * BAND;
    uint corners = tree.hulls[first * axis.stride];
    NO_UNROLL for (uint step = BAND / 2, cut = (1u << step) - 1; step > 0; step /= 2) {
        const uint earlier = corners & cut, later = corners & ~cut;
        const bool is_later = earlier == 0 || (later != 0 && touches_after(tree, axis, start + highest_bit(earlier),
                                                                           start + lowest_bit(later), viewer, from_the_right));
        corners = is_later ? later : earlier;
        cut = is_later ? ~(~cut << step / 2) : cut >> step / 2;
    }
    return start + highest_bit(corners);
}

// Tangents from either side in turn close in on a bridge as fast as Newton's method.
#define MOST_TURNS 16

// One level of the tree: the bridges between runs of `run` bands.
KERNEL bridge_hulls(AXIS_ARGUMENTS, SURVEY_ARGUMENTS, GLOBAL const float *RESTRICT squares, GLOBAL const uint *RESTRICT hulls,
                    GLOBAL Bridge *bridges, int run, int pairs, int pairs_per_group) {
    if (thread_id() >= pairs_per_group || SOURCES_ARE_NEAR) return;
    const Axis axis = AXIS;
    const Part pair = part_at(axis, (ulong)group_id() * pairs_per_group + thread_id(), pairs);
    if (!pair.exists) return;
    const ulong first_band = line_start(axis, pair, bands_in_line(axis));
    const Tree tree = {squares + line_start(axis, pair, length), hulls + first_band, bridges + first_band};
    const int middle = (2 * pair.index + 1) * run;
    Bridge bridge = {first_corner(tree, axis, middle - run, run), first_corner(tree, axis, middle, run)};
    if (bridge.left != NONE && bridge.right != NONE) {
        NO_UNROLL for (int turn = 0; turn < MOST_TURNS; turn++) {
            const int left = tangent_corner(tree, axis, middle - run, run, bridge.right, true);
            if (turn > 0 && left == bridge.left) break;
            bridge.left = left;
            const int right = tangent_corner(tree, axis, middle, run, left, false);
            if (right == bridge.right) break;
            bridge.right = right;
        }
    }
    bridges[first_band + middle * stride] = bridge;
}
