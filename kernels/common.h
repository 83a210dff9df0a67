// Helpers for every kernel. All launches are one-dimensional, in groups of GROUP_SIZE threads.

#define THREAD ((ulong)group_id() * GROUP_SIZE + thread_id())

// Long work comes in several launches, each of which is told its `first_group`.
#define SLAB_GROUP (first_group + group_id())
#define SLAB_THREAD ((ulong)SLAB_GROUP * GROUP_SIZE + thread_id())

// Conversions truncate toward zero, then saturate; NaN gives 0.
FUNCTION int saturate_float(float value, float low, float high) {
    return value != value ? 0 : (int)(value < low ? low : value > high ? high : value);
}

FUNCTION int float_to_int(float value) {
    return value >= 2147483648.0f ? 2147483647 : saturate_float(value, -2147483648.0f, 2147483520.0f);
}

FUNCTION uint float_to_uint(float value) {
    return value >= 4294967296.0f ? 4294967295u : value > 0.0f ? (uint)value : 0u;
}

FUNCTION long saturate_integer(long value, long low, long high) {
    return value < low ? low : value > high ? high : value;
}

// An offset in bytes spares a loop the scaling of each index.
#define AT_BYTE(SPACE, Type, pointer, offset) (*(SPACE const Type *)((SPACE const uchar *)(pointer) + (offset)))

// Neighbouring pixels that move in one access. Buffers are aligned for the widest.
#define DEFINE_PACK(Name, Type, length) \
    typedef struct ALIGNED(sizeof(Type) * (length)) { Type at[length]; } Name

// The sum of `value` over the threads up to and including this one. All threads must call it.
// Afterwards `sums` holds every thread's result.
FUNCTION ulong group_running_sum(LOCAL ulong *sums, ulong value) {
    const int thread = thread_id();
    sums[thread] = value;
    group_barrier();
#if HAS_WARPS
    for (int reach = 1; reach < GROUP_SIZE; reach *= 2) {
        if (thread >= reach) value += sums[thread - reach];
        group_barrier();
        sums[thread] = value;
        group_barrier();
    }
    return value;
#else
    // A CPU runs a group's threads in turn anyway, and pays for each barrier.
    if (thread == 0) {
        for (int other = 1; other < GROUP_SIZE; other++) sums[other] = value += sums[other];
    }
    group_barrier();
    return sums[thread];
#endif
}
