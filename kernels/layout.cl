// Moving pixels unchanged. Bits is the unsigned integer of their size.

// Axes beyond the last have a length of 1. The last one takes what is left without a division.
#define AXIS(n) ulong length##n, long from##n, long to##n
#define ADVANCE(n, next_length)                                      \
    if (length##n > 1) {                                             \
        const ulong outer = next_length > 1 ? rest / length##n : 0;  \
        from += (long)(rest - outer * length##n) * from##n;          \
        to += (long)(rest - outer * length##n) * to##n;              \
        rest = outer;                                                \
    }

// Axis 0 is the innermost, and `runs` threads share each row along it. Each takes up to RUN steps: interleaved with
// its neighbours' on a GPU, and in one piece on a CPU.
KERNEL copy_strided(GLOBAL const Bits *RESTRICT source, GLOBAL Bits *RESTRICT target, long from, long to, ulong rows, ulong runs,
                    AXIS(0), AXIS(1), AXIS(2), AXIS(3), AXIS(4)) {
    ulong rest = THREAD / runs;
    if (rest >= rows) return;
    const long first = (long)(THREAD - rest * runs) * (HAS_WARPS ? 1 : RUN), step = HAS_WARPS ? runs : 1;
    ADVANCE(1, length2) ADVANCE(2, length3) ADVANCE(3, length4) ADVANCE(4, 1)
    source += from + first * from0;
    target += to + first * to0;
    const long from_step = step * from0, to_step = step * to0;
    long left = length0 - first;
    if (left > (RUN - 1) * step) {
        Bits pixels[RUN];
        UNROLL for (int i = 0; i < RUN; i++, source += from_step) pixels[i] = *source;
        UNROLL for (int i = 0; i < RUN; i++, target += to_step) *target = pixels[i];
    } else {
        NO_UNROLL for (; left > 0; left -= step, source += from_step, target += to_step) *target = *source;
    }
}
