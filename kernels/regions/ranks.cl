// The keys at given ranks within objects. Each object's keys are first gathered, in no particular order.

#if defined(GATHERING)
#define SLOTS 509

// `cursors` holds where each object's keys start. A group moves each once, for all its runs of that object.
KERNEL gather_keys(GLOBAL const LabelRun *RESTRICT runs, ulong count, uint width, GLOBAL const Pixel *RESTRICT source,
                   ulong pixels, uint lowest_key, GLOBAL uint *cursors, GLOBAL uint *RESTRICT keys) {
    LOCAL_ARRAY uint owners[SLOTS], lengths[SLOTS], starts[SLOTS];
    for (uint slot = thread_id(); slot < SLOTS; slot += GROUP_SIZE) owners[slot] = lengths[slot] = 0;
    group_barrier();
    const bool has_run = THREAD < count;
    const LabelRun run = runs[has_run ? THREAD : 0];
    const uint slot = has_run ? claim_slot(owners, SLOTS, run.label) : 0;
    const uint before = has_run ? atomic_add(lengths + slot, run.length) : 0;
    group_barrier();
    if (has_run && before == 0) starts[slot] = atomic_add(cursors + run.label, lengths[slot]);
    group_barrier();
    if (has_run) {
        GLOBAL uint *own = keys + starts[slot] + before;
        const ulong start = (ulong)run.row * width + run.x;
        FOR_PIXELS_OF_RUN(source, pixels, start, run.length, value, { own[i] = order_key(value) - lowest_key; })
    }
}

#else
// For the key at `rank` among `count` from `start`. `answer` is the index of its place in the answers.
typedef struct ALIGNED(16) { uint start, count, rank, answer; } Query;

// A team of threads takes a query, and answers it with that key and the next. Each pass halves the range in which
// the key lies, and then narrows that half to the keys that are in it.
KERNEL select_in_teams(GLOBAL const uint *RESTRICT keys, GLOBAL const Query *RESTRICT queries, ulong count,
                       uint team_size, GLOBAL uint *RESTRICT answers) {
    LOCAL_ARRAY uint counts[GROUP_SIZE], belows[GROUP_SIZE], aboves[GROUP_SIZE], last_busy_pass[1];
    const uint team = thread_id() / team_size, member = thread_id() % team_size;
    const ulong index = (ulong)group_id() * (GROUP_SIZE / team_size) + team;
    const Query query = queries[index < count ? index : 0];
    uint low = 0, high = index < count ? ~0u : 0u, up_to_high = query.count, after_high = 0;
    if (thread_id() == 0) last_busy_pass[0] = 0;
    bool is_any_busy = true;
    for (uint pass = 1; is_any_busy; pass++) {
        if (member == 0) {
            counts[team] = belows[team] = 0;
            aboves[team] = ~0u;
        }
        group_barrier();
        if (low < high) {
            const uint middle = low + (high - low) / 2;
            uint up_to_middle = 0, below = 0, above = ~0u;
            GLOBAL const uint *own = keys + query.start;
            for (uint at = member; at < query.count; at += team_size) {
                const uint key = own[at];
                up_to_middle += key <= middle;
                below = key <= middle ? max(below, key) : below;
                above = key <= middle ? above : min(above, key);
            }
            atomic_add(counts + team, up_to_middle);
            atomic_max(belows + team, below);
            atomic_min(aboves + team, above);
            if (member == 0) atomic_max(last_busy_pass, pass);
        }
        group_barrier();
        is_any_busy = last_busy_pass[0] == pass;
        if (low < high && counts[team] <= query.rank) {
            low = aboves[team];
        } else if (low < high) {
            high = belows[team];
            up_to_high = counts[team];
            after_high = aboves[team];
            if (up_to_high == query.rank + 1) low = high;
        }
        group_barrier();
    }
    if (index < count && member == 0) {
        const bool is_next_higher = up_to_high == query.rank + 1 && up_to_high < query.count;
        answers[query.answer] = high;
        answers[query.answer + 1] = is_next_higher ? after_high : high;
    }
}

// A large object is searched a byte at a time, from the highest. Its answer holds the bytes found so far.
#define DIGITS 256
#define COPIES 8

// The keys of a query from `first` on, up to KEYS_PER_GROUP of them.
typedef struct ALIGNED(8) { uint query, first; } Share;

KERNEL count_digits(GLOBAL const uint *RESTRICT keys, GLOBAL const Query *RESTRICT queries,
                    GLOBAL const Share *RESTRICT shares, GLOBAL const uint *RESTRICT answers, uint shift,
                    GLOBAL uint *counts) {
    // Similar keys crowd into a few digits, so neighbouring threads count in different copies.
    LOCAL_ARRAY uint counters[DIGITS * COPIES];
    const uint thread = thread_id();
    UNROLL for (int copy = 0; copy < COPIES; copy++) counters[copy * GROUP_SIZE + thread] = 0;
    group_barrier();
    const Share share = shares[group_id()];
    const Query query = queries[share.query];
    const uint found = answers[query.answer], length = min(query.count - share.first, (uint)KEYS_PER_GROUP);
    GLOBAL const uint *own = keys + query.start + share.first;
    for (uint at = thread; at < length; at += GROUP_SIZE) {
        const uint digit = (own[at] ^ found) >> shift;
        if (digit < DIGITS) atomic_add(counters + digit * COPIES + thread % COPIES, 1u);
    }
    group_barrier();
    uint count = 0;
    UNROLL for (int copy = 0; copy < COPIES; copy++) count += counters[thread * COPIES + (copy + thread / 4) % COPIES];
    if (count > 0) atomic_add(counts + (ulong)share.query * DIGITS + thread, count);
}

// Leaves each query's rank among the keys that have its digit.
KERNEL choose_digits(GLOBAL Query *queries, ulong count, GLOBAL const uint *RESTRICT counts, uint shift,
                     GLOBAL uint *answers) {
    if (THREAD >= count) return;
    GLOBAL const uint *own = counts + THREAD * DIGITS;
    uint rank = queries[THREAD].rank, digit = 0;
    for (; digit + 1 < DIGITS && own[digit] <= rank; digit++) rank -= own[digit];
    queries[THREAD].rank = rank;
    answers[queries[THREAD].answer] |= digit << shift;
}
#endif
