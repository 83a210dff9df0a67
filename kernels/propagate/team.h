// The threads that share a tile in local memory. On a GPU that is the group. A CPU would run the
// group's threads in turn anyway, so there one thread does it all, without barriers or atomics.

#if HAS_WARPS
#define TEAM GROUP_SIZE
#define team_member() thread_id()
#define team_barrier() group_barrier()
#define team_global_barrier() group_global_barrier()
#define team_add atomic_add
#define team_or atomic_or
#else
#define TEAM 1
#define team_member() 0
#define team_barrier()
#define team_global_barrier()

FUNCTION uint team_add(LOCAL uint *word, uint value) {
    const uint old = *word;
    *word = old + value;
    return old;
}

FUNCTION uint team_or(LOCAL uint *word, uint bits) {
    const uint old = *word;
    *word = old | bits;
    return old;
}
#endif

#define FOR_SHARE(index, count) for (int index = team_member(); index < (count); index += TEAM)
