// Adding runs up by object. A file that follows this one gives `row_of` for the table that is defined.
//
// A row is SUMS numbers of SUM_WORDS words each, lowest word first, and then MAXIMA words. A group adds its runs
// in local memory, so an object costs it one atomic for each word however many of the runs are that object's.

#define ROW_WORDS (SUMS * SUM_WORDS + MAXIMA)
// An object keeps its slot for the next round if it has this many runs, which leaves a free one for each thread.
#define RUNS_TO_STAY (GROUP_SIZE / (SLOTS - GROUP_SIZE + 1) + 1)

typedef struct { uint word[ROW_WORDS]; } Row;

// A signed integer of 128 bits.
typedef struct { ulong low, high; } Wide;

FUNCTION Wide wide_of(long value) {
    const Wide wide = {(ulong)value, (ulong)(value >> 63)};
    return wide;
}

FUNCTION Wide wide_sum(Wide a, Wide b) {
    const Wide sum = {a.low + b.low, a.high + b.high + (a.low + b.low < a.low ? 1 : 0)};
    return sum;
}

FUNCTION Wide wide_product(long a, long b) {
    const ulong a_low = (uint)a, a_high = (ulong)a >> 32, b_low = (uint)b, b_high = (ulong)b >> 32;
    const ulong inner = a_high * b_low + (a_low * b_low >> 32), outer = a_low * b_high + (uint)inner;
    const ulong signs = (a < 0 ? (ulong)b : 0) + (b < 0 ? (ulong)a : 0);
    const Wide product = {(ulong)a * (ulong)b, a_high * b_high + (inner >> 32) + (outer >> 32) - signs};
    return product;
}

// Times 2^bits, rounded down. `bits` is below 64.
FUNCTION Wide wide_shifted(Wide value, int bits) {
    if (bits <= -64) return wide_of((long)value.high >> min(-bits - 64, 63));
    Wide result = value;
    if (bits > 0) {
        result.low = value.low << bits;
        result.high = value.high << bits | value.low >> (64 - bits);
    } else if (bits < 0) {
        result.low = value.low >> -bits | value.high << (64 + bits);
        result.high = (ulong)((long)value.high >> -bits);
    }
    return result;
}

// Sets the `index`th number of 64 or of 128 bits.
FUNCTION void set_long(Row *row, int index, ulong value) {
    row->word[2 * index] = (uint)value;
    row->word[2 * index + 1] = (uint)(value >> 32);
}

FUNCTION void set_wide(Row *row, int index, Wide value) {
    set_long(row, 2 * index, value.low);
    set_long(row, 2 * index + 1, value.high);
}

// Whoever makes a word overflow adds the carry to the next, so the total is exact in any order.
#define ADD_ROW(row, words, stride)                                                      \
    UNROLL for (int sum = 0; sum < SUMS; sum++) {                                        \
        uint carry = 0;                                                                  \
        UNROLL for (int i = sum * SUM_WORDS; i < (sum + 1) * SUM_WORDS; i++) {           \
            const uint part = row.word[i] + carry;                                       \
            carry = part < carry;                                                        \
            if (part != 0) carry = atomic_add(words + i * stride, part) + part < part;   \
        }                                                                                \
    }                                                                                    \
    UNROLL for (int i = SUMS * SUM_WORDS; i < ROW_WORDS; i++) {                          \
        if (row.word[i] != 0) atomic_max(words + i * stride, row.word[i]);               \
    }

typedef struct {
    // An image, or a centre for each object.
    GLOBAL const Pixel *source;
    // A table that an earlier launch made, from which each object's unit follows.
    GLOBAL const uint *scales;
    ulong pixels;
    uint width, height, depth;
    // That of the run at hand.
    uint index;
} Scene;

FUNCTION Row row_of(LabelRun run, Scene scene);

#if HAS_WARPS
typedef struct { uint owners[SLOTS], runs[SLOTS], words[ROW_WORDS * SLOTS]; } GroupRows;

// Moves the rows of objects with under `least_runs` in this round to the table.
FUNCTION void pass_on(LOCAL GroupRows *rows, GLOBAL uint *table, uint least_runs) {
    NO_UNROLL for (uint slot = thread_id(); slot < SLOTS; slot += GROUP_SIZE) {
        if (rows->owners[slot] != 0 && rows->runs[slot] < least_runs) {
            Row row;
            UNROLL for (int i = 0; i < ROW_WORDS; i++) {
                row.word[i] = rows->words[i * SLOTS + slot];
                rows->words[i * SLOTS + slot] = 0;
            }
            GLOBAL uint *words = table + (ulong)(rows->owners[slot] - 1) * ROW_WORDS;
            ADD_ROW(row, words, 1)
            rows->owners[slot] = 0;
        }
        rows->runs[slot] = 0;
    }
}

// In each round every thread takes one run.
FUNCTION void add_runs(LOCAL GroupRows *rows, GLOBAL const LabelRun *runs, ulong count, uint rounds, Scene scene,
                       GLOBAL uint *table) {
    NO_UNROLL for (uint slot = thread_id(); slot < SLOTS; slot += GROUP_SIZE) {
        rows->owners[slot] = rows->runs[slot] = 0;
        UNROLL for (int i = 0; i < ROW_WORDS; i++) rows->words[i * SLOTS + slot] = 0;
    }
    NO_UNROLL for (uint round = 0; round < rounds; round++) {
        group_barrier();
        const ulong index = ((ulong)group_id() * rounds + round) * GROUP_SIZE + thread_id();
        if (index < count) {
            const LabelRun run = runs[index];
            scene.index = (uint)index;
            const Row row = row_of(run, scene);
            const uint slot = claim_slot(rows->owners, SLOTS, run.label);
            LOCAL uint *words = rows->words + slot;
            ADD_ROW(row, words, SLOTS)
            if (rounds > 1) atomic_add(rows->runs + slot, 1u);
        }
        group_barrier();
        pass_on(rows, table, round + 1 < rounds ? RUNS_TO_STAY : ~0u);
    }
}

#else
typedef struct { uint owners[SLOTS], words[SLOTS * ROW_WORDS]; } GroupRows;

// Not a function: PoCL loses a kernel's local array in one that it does not inline.
#define PASS_ON(slot)                                                                         \
    if (rows->owners[slot] != 0) {                                                            \
        Row held;                                                                             \
        UNROLL for (int i = 0; i < ROW_WORDS; i++) held.word[i] = rows->words[slot * ROW_WORDS + i]; \
        GLOBAL uint *total = table + (ulong)(rows->owners[slot] - 1) * ROW_WORDS;             \
        ADD_ROW(held, total, 1)                                                               \
    }

// A CPU runs a group's threads in turn anyway, so one of them takes all runs, and needs no atomics for its rows.
FUNCTION void add_runs(LOCAL GroupRows *rows, GLOBAL const LabelRun *runs, ulong count, uint rounds, Scene scene,
                       GLOBAL uint *table) {
    if (thread_id() != 0) return;
    for (uint slot = 0; slot < SLOTS; slot++) rows->owners[slot] = 0;
    const ulong first = (ulong)group_id() * rounds * GROUP_SIZE;
    for (ulong index = first; index < min(first + rounds * GROUP_SIZE, count); index++) {
        const LabelRun run = runs[index];
        scene.index = (uint)index;
        const Row row = row_of(run, scene);
        const uint slot = run.label % SLOTS;
        LOCAL uint *words = rows->words + slot * ROW_WORDS;
        if (rows->owners[slot] != run.label + 1) {
            PASS_ON(slot)
            rows->owners[slot] = run.label + 1;
            UNROLL for (int i = 0; i < ROW_WORDS; i++) words[i] = 0;
        }
        UNROLL for (int sum = 0; sum < SUMS; sum++) {
            ulong carry = 0;
            UNROLL for (int i = sum * SUM_WORDS; i < (sum + 1) * SUM_WORDS; i++) {
                carry += (ulong)words[i] + row.word[i];
                words[i] = (uint)carry;
                carry >>= 32;
            }
        }
        UNROLL for (int i = SUMS * SUM_WORDS; i < ROW_WORDS; i++) words[i] = max(words[i], row.word[i]);
    }
    for (uint slot = 0; slot < SLOTS; slot++) PASS_ON(slot)
}
#endif

// `target` and `scales` count words of `tables`, which start as zeros.
#define ADDING_PARAMETERS                                                                        \
    GLOBAL const LabelRun *RESTRICT runs, ulong count, uint rounds, GLOBAL const Pixel *RESTRICT source, \
    uint width, uint height, uint depth, GLOBAL uint *tables, ulong target, ulong scales

#define ADD_RUNS                                                                                 \
    LOCAL_ARRAY GroupRows rows;                                                                  \
    const Scene scene = {source, tables + scales, (ulong)width * height * depth, width, height, depth, 0}; \
    add_runs(&rows, runs, count, rounds, scene, tables + target);
