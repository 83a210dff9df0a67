// What all passes share; src/primitive/nearest.rs has the rules. With LABELS, sources are the non-zero
// pixels and their ids are carried along. Otherwise they are the zeros.

#define FAR as_float(0x7f800000u)
#define NONE (-1)
#define WORD_BITS 32

// These give `b` if `a` is NaN. Each is one instruction: the first form on a GPU, and the second on a CPU.
FUNCTION float lesser(float a, float b) { return HAS_WARPS ? fmin(a, b) : a < b ? a : b; }
FUNCTION float greater(float a, float b) { return HAS_WARPS ? fmax(a, b) : a > b ? a : b; }

// The lines along one axis, whose pixels are `stride` apart and `size` long.
typedef struct {
    ulong lines, stride;
    int length;
    float size, limit;
} Axis;

#define AXIS_ARGUMENTS ulong lines, ulong stride, int length, float size, float limit
#define AXIS {lines, stride, length, size, limit}

FUNCTION float square_of(Axis axis, float steps) { return (axis.size * steps) * (axis.size * steps); }
FUNCTION int highest_bit(uint bits) { return 31 - (int)clz(bits); }
FUNCTION int lowest_bit(uint bits) { return highest_bit(bits & (0u - bits)); }

// Pixels that follow each other on a line.
DEFINE_PACK(Quad, uint, QUAD);

FUNCTION bool moves_whole_quads(Axis axis) { return axis.stride == 1 && axis.length % QUAD == 0; }

// From the position `first`, which is a multiple of QUAD.
FUNCTION Quad load_quad(GLOBAL const uint *line, Axis axis, int first, uint outside) {
    Quad quad;
    GLOBAL const uint *pixel = line + first * axis.stride;
    if (first + QUAD > axis.length) {
        UNROLL for (int i = 0; i < QUAD; i++) quad.at[i] = first + i < axis.length ? pixel[i * axis.stride] : outside;
    } else if (moves_whole_quads(axis)) {
        quad = *(GLOBAL const Quad *)pixel;
    } else {
        UNROLL for (int i = 0; i < QUAD; i++) quad.at[i] = pixel[i * axis.stride];
    }
    return quad;
}

FUNCTION Quad load_squares(GLOBAL const float *line, Axis axis, int first) {
    return load_quad((GLOBAL const uint *)line, axis, first, as_uint(FAR));
}

FUNCTION void store_quad(GLOBAL uint *line, Axis axis, int first, Quad quad) {
    GLOBAL uint *pixel = line + first * axis.stride;
    if (moves_whole_quads(axis)) {
        *(GLOBAL Quad *)pixel = quad;
    } else {
        UNROLL for (int i = 0; i < QUAD; i++) {
            if (first + i < axis.length) pixel[i * axis.stride] = quad.at[i];
        }
    }
}

typedef struct {
    float squares[QUAD];
    uint ids[QUAD];
} Results;

// Into the line from `start`. The last pass `finishes` with the distances or the ids alone.
FUNCTION void store_results(GLOBAL float *squares, GLOBAL uint *ids, ulong start, Axis axis, int first, Results results,
                            bool finishes) {
    Quad new_squares, new_ids;
    UNROLL for (int i = 0; i < QUAD; i++) {
        const float square = results.squares[i];
        const bool is_within = !LABELS || square <= axis.limit;
        new_squares.at[i] = as_uint(!LABELS && finishes ? sqrt(square) : is_within ? square : FAR);
        new_ids.at[i] = is_within ? results.ids[i] : 0u;
    }
    if (LABELS) store_quad(ids + start, axis, first, new_ids);
    if (!LABELS || !finishes) store_quad((GLOBAL uint *)squares + start, axis, first, new_squares);
}

// One of the parts into which each line is cut. Neighbouring items are neighbours in memory.
typedef struct {
    ulong outer, inner;
    int index;
    bool exists;
} Part;

FUNCTION Part part_at(Axis axis, ulong item, int parts) {
    const ulong row = axis.stride == 1 ? item : item / axis.stride, outer = row / parts;
    const Part part = {outer, item - row * axis.stride, (int)(row - outer * parts), item < axis.lines * parts};
    return part;
}

// Where the part's line starts in a table that has `entries` for each line, a stride apart.
FUNCTION ulong line_start(Axis axis, Part part, int entries) { return part.outer * entries * axis.stride + part.inner; }

// Marks on a line are a bit for each pixel, then a bit for each word of those that is not 0, and so on
// up to one word. So the next mark is found in a few steps, however far it is.
FUNCTION int words_in_level(Axis axis, int level) { return ((axis.length - 1) >> 5 * (level + 1)) + 1; }

FUNCTION void add_marks(GLOBAL uint *marks, Axis axis, int word, uint bits) {
    for (int level = 0; bits != 0; level++) {
        const int words = words_in_level(axis, level);
        if (atomic_or(marks + word * axis.stride, bits) != 0 || words == 1) return;
        marks += words * axis.stride;
        bits = 1u << word % WORD_BITS;
        word /= WORD_BITS;
    }
}

// The nearest mark beyond a word, or NONE.
FUNCTION int mark_beyond(GLOBAL const uint *marks, Axis axis, int word, bool forward) {
    int level = 0;
    uint bits = 0;
    NO_UNROLL while (bits == 0) {
        const int words = words_in_level(axis, level++), bit = word % WORD_BITS;
        if (words == 1) return NONE;
        marks += words * axis.stride;
        word /= WORD_BITS;
        bits = marks[word * axis.stride] & (forward ? ~1u << bit : (1u << bit) - 1);
    }
    NO_UNROLL while (true) {
        word = word * WORD_BITS + (forward ? lowest_bit(bits) : highest_bit(bits));
        if (level == 0) return word;
        marks -= words_in_level(axis, --level) * axis.stride;
        bits = marks[word * axis.stride];
    }
}
