// The first axis. A thread takes one word's pixels of a line, and finds sources beyond them by their marks.

KERNEL mark_sources(AXIS_ARGUMENTS, GLOBAL const Pixel *RESTRICT image, GLOBAL uint *marks) {
    const Axis axis = AXIS;
    const Part word = part_at(axis, THREAD, words_in_level(axis, 0));
    if (!word.exists) return;
    const int first = word.index * WORD_BITS, count = min(length - first, WORD_BITS);
    GLOBAL const Pixel *pixel = image + word.inner + first * stride;
    uint bits = 0;
    for (int bit = 0; bit < count; bit++, pixel += stride) bits |= (uint)((*pixel != 0) == LABELS) << bit;
    add_marks(marks + word.inner, axis, word.index, bits);
}

typedef struct {
    float position;
    uint id;
} Source;

FUNCTION Source source_at(GLOBAL const Pixel *line, Axis axis, int position) {
    const Source source = {position == NONE ? FAR : (float)position, LABELS && position != NONE ? line[position * axis.stride] : 0u};
    return source;
}

KERNEL sweep_words(AXIS_ARGUMENTS, GLOBAL const Pixel *RESTRICT image, GLOBAL const uint *RESTRICT marks,
                   GLOBAL float *RESTRICT squares, GLOBAL uint *RESTRICT ids) {
    const Axis axis = AXIS;
    const Part word = part_at(axis, THREAD, words_in_level(axis, 0));
    if (!word.exists) return;
    image += word.inner;
    marks += word.inner;
    const int first = word.index * WORD_BITS, after = mark_beyond(marks, axis, word.index, true);
    const float last = min(first + WORD_BITS, length) - 1;
    uint ahead = marks[word.index * stride];
    Source previous = source_at(image, axis, mark_beyond(marks, axis, word.index, false));
    Source next = source_at(image, axis, ahead != 0 ? first + lowest_bit(ahead) : after);
    ulong index = word.inner + first * stride;
    NO_UNROLL for (float position = first; position <= last; position += 1.0f, index += stride) {
        if (position > next.position) {
            previous = next;
            ahead &= ahead - 1;
            next = source_at(image, axis, ahead != 0 ? first + lowest_bit(ahead) : after);
        }
        const float back = fabs(position - previous.position), on = next.position - position;
        const float square = square_of(axis, lesser(back, on));
        squares[index] = !LABELS || square <= limit ? square : FAR;
        if (LABELS) ids[index] = max(back <= on ? previous.id : 0u, on <= back ? next.id : 0u);
    }
}
