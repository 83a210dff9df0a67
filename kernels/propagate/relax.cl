// Brings each tile that is awake to rest, for a rule whose end no order of work can change. The
// tile lies in local memory within a rim of its neighbours' pixels, and a queue holds those that
// can gain. The rule comes first in the source, with these names:
//
// Inputs, INPUT_PARAMETERS, INPUTS: the images that do not change
// Stored, Cell: a pixel in global and in local memory; load_cell and stored convert them
// outside_cell: one that neither gives nor gains
// is_open, better_of, gains_from, gained: whether a cell may change, and how a neighbour changes it

#define PITCH (CORE_WIDTH + 2)
#define PLANE (PITCH * (CORE_HEIGHT + 2))
#define CELLS (PLANE * (CORE_DEPTH + 2 * IS_STACK))
#define CORE_CELLS (CORE_DEPTH * CORE_HEIGHT * CORE_WIDTH)
#define OFFSET(dz, dy, dx) ((dz) * PLANE + (dy) * PITCH + (dx))

// A tile that needs more turns goes on in the next round, so that no launch runs long.
#define MOST_TURNS (512 * GROUP_SIZE / TEAM)

// A ring that holds each cell once at most.
typedef struct {
    ushort ring[CELLS];
    uint is_queued[(CELLS + 31) / 32], end;
} Queue;

FUNCTION void enqueue(LOCAL Queue *queue, uint cell) {
    const uint bit = 1u << cell % 32;
    if (!(team_or(queue->is_queued + cell / 32, bit) & bit)) queue->ring[team_add(&queue->end, 1u) % CELLS] = cell;
}

// Places count from the core's corner. The box is the core within a rim of 0 or 1.
FUNCTION Place nth_place(uint index, int rim) {
    const uint width = CORE_WIDTH + 2 * rim, height = CORE_HEIGHT + 2 * rim;
    const uint row = index / width, z = IS_STACK ? row / height : 0;
    return make_place(z - IS_STACK * rim, row - z * height - rim, index - row * width - rim);
}

// Runs the body for each place `at` of such a box.
#if HAS_WARPS
#define FOR_PLACES(rim, body)                      \
    FOR_SHARE(index, (rim) ? CELLS : CORE_CELLS) { \
        const Place at = nth_place(index, rim);    \
        body                                       \
    }
#else
#define FOR_PLACES(rim, body)                                                 \
    for (int z = -IS_STACK * (rim); z < CORE_DEPTH + IS_STACK * (rim); z++) { \
        for (int y = -(rim); y < CORE_HEIGHT + (rim); y++) {                  \
            for (int x = -(rim); x < CORE_WIDTH + (rim); x++) {               \
                const Place at = make_place(z, y, x);                         \
                body                                                          \
            }                                                                 \
        }                                                                     \
    }
#endif

FUNCTION bool touches_rim(Place at) {
    return !is_within(make_place(CORE_DEPTH - 2 * IS_STACK, CORE_HEIGHT - 2, CORE_WIDTH - 2), at.z - IS_STACK, at.y - 1, at.x - 1);
}

FUNCTION int cell_at(Place at) { return OFFSET(at.z + IS_STACK, at.y + 1, at.x + 1); }
FUNCTION bool pixel_exists(Tile tile, Place at) { return is_within(tile.size, tile.corner.z + at.z, tile.corner.y + at.y, tile.corner.x + at.x); }
FUNCTION long pixel_at(Tile tile, Place at) { return index_at(tile.size, tile.corner.z + at.z, tile.corner.y + at.y, tile.corner.x + at.x); }

FUNCTION uint tile_holding(Place at) {
    return CUBE_BIT((at.z >= CORE_DEPTH) - (at.z < 0), (at.y >= CORE_HEIGHT) - (at.y < 0), (at.x >= CORE_WIDTH) - (at.x < 0));
}

FUNCTION Cell best_around(LOCAL const Cell *cell) {
    Cell best = outside_cell();
    FOR_OFFSETS(best = better_of(best, cell[OFFSET(dz, dy, dx)]);)
    return best;
}

KERNEL relax_tiles(TILE_PARAMETERS, GLOBAL const Stored *RESTRICT source, GLOBAL Stored *RESTRICT target, INPUT_PARAMETERS) {
    LOCAL_ARRAY Cell cells[CELLS];
    LOCAL_ARRAY Queue queue;
    LOCAL_ARRAY uint to_wake;
    START_TILE
    const Inputs inputs = INPUTS;
    if (!is_awake(tile)) {
        if (!is_stale(tile)) return;
        FOR_PLACES(0, if (pixel_exists(tile, at)) target[pixel_at(tile, at)] = source[pixel_at(tile, at)];)
        return;
    }

    FOR_PLACES(1, {
        cells[cell_at(at)] = pixel_exists(tile, at) ? load_cell(inputs, source, pixel_at(tile, at), round == 0) : outside_cell();
    })
    FOR_SHARE(word, (CELLS + 31) / 32) queue.is_queued[word] = 0;
    if (team_member() == 0) queue.end = to_wake = 0;
    team_barrier();
    // A tile that has come to rest before can gain only from its rim.
    const bool was_at_rest = tile.stamps.cut_short != round;
    FOR_PLACES(0, {
        const int cell = cell_at(at);
        const bool may_gain = (!was_at_rest || touches_rim(at)) && is_open(cells[cell]);
        if (may_gain && gains_from(cells[cell], best_around(cells + cell))) enqueue(&queue, cell);
    })

    uint start = 0, own_wakes = 0;
    for (int turn = 0;; turn++) {
        team_barrier();
        const uint count = min(queue.end - start, (uint)TEAM);
        if (count == 0) break;
        if (turn == MOST_TURNS) {
            if (team_member() == 0) atomic_max(&tile.next->cut_short, round + 1);
            own_wakes |= WHOLE_CUBE;
            break;
        }
        bool has_cell = (uint)team_member() < count;
        uint cell = 0;
        Cell value = outside_cell();
        if (has_cell) {
            cell = queue.ring[(start + team_member()) % CELLS];
            const Place at = nth_place(cell, 1);
            has_cell = is_within(make_place(CORE_DEPTH, CORE_HEIGHT, CORE_WIDTH), at.z, at.y, at.x);
            if (has_cell) {
                value = gained(inputs, pixel_at(tile, at), cells[cell], best_around(cells + cell));
                team_add(queue.is_queued + cell / 32, 0u - (1u << cell % 32));
            } else {
                own_wakes |= tile_holding(at);
            }
        }
        start += count;
        team_barrier();
        if (has_cell) cells[cell] = value;
        team_barrier();
        if (has_cell) {
            FOR_OFFSETS(if (gains_from(cells[cell + OFFSET(dz, dy, dx)], value)) enqueue(&queue, cell + OFFSET(dz, dy, dx));)
        }
    }

    if (own_wakes) team_or(&to_wake, own_wakes);
    team_barrier();
    const bool has_changed = start > 0;
    if (has_changed || is_stale(tile)) {
        FOR_PLACES(0, if (pixel_exists(tile, at)) target[pixel_at(tile, at)] = stored(cells[cell_at(at)]);)
    }
    if (team_member() == 0) note_visit(tile, has_changed || (round == 0 && STARTS_EMPTY));
    wake_around(tile, to_wake);
}
