// Finding the runs of a label image, and numbering its ids.
//
// The ids are entered in a hash table, whose slots hold an id or 0. Slot 0 stands for id 0. An object's place
// is the number of taken slots before its own, so small ids, which take the slot of their number, keep their order.

#define OWN_PIXELS (LONGEST_RUN * PIECES_PER_GROUP / GROUP_SIZE)
#define THREADS_PER_PIECE (LONGEST_RUN / OWN_PIXELS)
#define SEEN_IDS 512

FUNCTION uint scrambled(uint id) {
    id *= 0x9e3779b1u;
    id = (id ^ id >> 15) * 0x85ebca6bu;
    return id ^ id >> 16;
}

FUNCTION uint first_slot(uint id, uint last_slot) { return id <= last_slot ? id : scrambled(id) & last_slot; }

// An odd step reaches every slot.
FUNCTION uint next_slot(uint slot, uint id, uint last_slot) { return (slot + (scrambled(~id) | 1u)) & last_slot; }

// Marks the slot in `taken`. False if so many `probes` find no room.
FUNCTION bool enter_id(uint id, GLOBAL uint *ids, GLOBAL uint *taken, uint last_slot, uint probes) {
    for (uint slot = first_slot(id, last_slot); probes > 0; probes--, slot = next_slot(slot, id, last_slot)) {
        if (slot == 0) continue;
        uint owner = atomic_read(ids + slot);
        if (owner == 0) owner = atomic_swap_if(ids + slot, 0u, id);
        if (owner == 0) taken[slot] = 1;
        if (owner == 0 || owner == id) return true;
    }
    return false;
}

FUNCTION uint slot_of(uint id, GLOBAL const uint *ids, uint last_slot) {
    uint slot = first_slot(id, last_slot);
    // Bounded, in case another library changes the labels between the two passes.
    for (uint probe = 0; probe < last_slot && ids[slot] != id; probe++) slot = next_slot(slot, id, last_slot);
    return ids[slot] == id ? slot : 0;
}

FUNCTION uint lowest_bit(uint bits) { return 31 - clz(bits & (0u - bits)); }

// A group takes some pieces of rows. It leaves the number of their runs in `run_places`, and enters their ids.
// Or, once `run_places` and `id_places` are summed to where each starts, it `writes` the runs.
#define FINDING_PARAMETERS                                                                              \
    GLOBAL const uint *RESTRICT labels, ulong rows, uint width, uint with_background, GLOBAL uint *run_places, \
    GLOBAL uint *ids, GLOBAL uint *id_places, uint last_slot, uint probes, GLOBAL uint *is_crowded,     \
    GLOBAL LabelRun *runs, uint writes

#if HAS_WARPS
KERNEL find_runs(FINDING_PARAMETERS) {
    LOCAL_ARRAY ulong sums[GROUP_SIZE];
    LOCAL_ARRAY uint seen[SEEN_IDS], all_changes[GROUP_SIZE];
    const uint thread = thread_id(), pieces = (width + LONGEST_RUN - 1) / LONGEST_RUN;
    const ulong piece = (ulong)group_id() * PIECES_PER_GROUP + thread / THREADS_PER_PIECE;
    const uint row = (uint)(piece / pieces), left = (uint)(piece % pieces) * LONGEST_RUN;
    const uint length = piece < rows * pieces ? min(width - left, (uint)LONGEST_RUN) : 0;
    const uint part = thread % THREADS_PER_PIECE, first = part * OWN_PIXELS;
    GLOBAL const uint *piece_ids = labels + (length > 0 ? (ulong)row * width + left : 0);
    UNROLL for (uint index = 0; index < SEEN_IDS; index += GROUP_SIZE) seen[index + thread] = 0;
    // The threads of a piece read it side by side, and then each looks at a part. A gap after each part keeps the
    // threads in different banks.
    LOCAL_ARRAY uint staged[GROUP_SIZE * (OWN_PIXELS + 1)];
    UNROLL for (uint other = 0; other < THREADS_PER_PIECE; other++) {
        const uint x = other * OWN_PIXELS + part;
        staged[(thread - part + other) * (OWN_PIXELS + 1) + part] = x < length ? piece_ids[x] : 0;
    }
    LOCAL const uint *own_ids = staged + thread * (OWN_PIXELS + 1);
    group_barrier();

    // A bit for each pixel that starts a run, and for each that does so unless it is in the background.
    uint changes = 0, starts = 0;
    if (first < length) {
        uint before = part == 0 ? ~own_ids[0] : own_ids[-2], foreground = 0;
        UNROLL for (uint step = 0; step < OWN_PIXELS; step++) {
            const uint id = own_ids[step];
            changes |= id != before ? 1u << step : 0u;
            foreground |= id != 0 ? 1u << step : 0u;
            before = id;
        }
        changes &= (1u << min(length - first, (uint)OWN_PIXELS)) - 1;
        starts = with_background ? changes : changes & foreground;
    }
    all_changes[thread] = changes;

    bool has_room = true;
    for (uint rest = writes ? 0 : starts; rest != 0 && has_room; rest &= rest - 1) {
        const uint id = own_ids[lowest_bit(rest)];
        // One thread of the group is enough to enter an id.
        if (id != 0 && atomic_swap_if(seen + id % SEEN_IDS, 0u, id) != id) {
            has_room = enter_id(id, ids, id_places, last_slot, probes);
        }
    }
    // The high half counts the threads that found no room.
    const ulong so_far = group_running_sum(sums, popcount(starts) + ((ulong)!has_room << 32));
    if (!writes && thread == GROUP_SIZE - 1) {
        run_places[group_id()] = (uint)so_far;
        if (so_far >> 32 != 0) atomic_or(is_crowded, 1u);
        if (group_id() == 0) id_places[0] = with_background;
    }
    if (writes && starts != 0) {
        // The last run goes on to the first change in a later part of the piece.
        uint later = 1;
        while (part + later < THREADS_PER_PIECE && all_changes[thread + later] == 0) later++;
        const bool ends_early = part + later < THREADS_PER_PIECE;
        const uint last_end = ends_early ? later * OWN_PIXELS + lowest_bit(all_changes[thread + later]) : length - first;
        for (uint place = run_places[group_id()] + (uint)so_far - popcount(starts); starts != 0; starts &= starts - 1) {
            const uint step = lowest_bit(starts), further = changes >> step >> 1;
            const uint run_length = further != 0 ? lowest_bit(further) + 1 : last_end - step;
            const LabelRun run = {row, left + first + step, run_length, id_places[slot_of(own_ids[step], ids, last_slot)]};
            runs[place++] = run;
        }
    }
}

#else
#define SKIP 8

FUNCTION uint end_of_run(GLOBAL const uint *piece_ids, uint start, uint length) {
    const uint id = piece_ids[start];
    uint end = start + 1;
    for (; end + SKIP <= length; end += SKIP) {
        uint differences = 0;
        UNROLL for (uint step = 0; step < SKIP; step++) differences |= (piece_ids + end)[step] ^ id;
        if (differences != 0) break;
    }
    while (end < length && piece_ids[end] == id) end++;
    return end;
}

// A CPU runs a group's threads in turn anyway, so one of them does it all, without barriers.
KERNEL find_runs(FINDING_PARAMETERS) {
    LOCAL_ARRAY uint seen[SEEN_IDS];
    if (thread_id() != 0) return;
    for (uint index = 0; index < SEEN_IDS; index++) seen[index] = 0;
    const uint pieces = (width + LONGEST_RUN - 1) / LONGEST_RUN;
    const ulong first = (ulong)group_id() * PIECES_PER_GROUP;
    uint place = writes ? run_places[group_id()] : 0;
    bool has_room = true;
    for (ulong piece = first; piece < min(first + PIECES_PER_GROUP, rows * pieces); piece++) {
        const uint row = (uint)(piece / pieces), left = (uint)(piece % pieces) * LONGEST_RUN;
        const uint length = min(width - left, (uint)LONGEST_RUN);
        GLOBAL const uint *piece_ids = labels + (ulong)row * width + left;
        for (uint start = 0, end; start < length; start = end) {
            const uint id = piece_ids[start];
            end = end_of_run(piece_ids, start, length);
            if (id == 0 && !with_background) continue;
            if (writes) {
                const LabelRun run = {row, left + start, end - start, id_places[slot_of(id, ids, last_slot)]};
                runs[place] = run;
            } else if (id != 0 && has_room && seen[id % SEEN_IDS] != id) {
                seen[id % SEEN_IDS] = id;
                has_room = enter_id(id, ids, id_places, last_slot, probes);
            }
            place++;
        }
    }
    if (writes) return;
    run_places[group_id()] = place;
    if (!has_room) atomic_or(is_crowded, 1u);
    if (group_id() == 0) id_places[0] = with_background;
}
#endif

// Into zeros, from the word `target` on.
KERNEL list_ids(GLOBAL const uint *RESTRICT ids, GLOBAL const uint *RESTRICT id_places, uint last_slot,
                GLOBAL uint *tables, ulong target) {
    if (THREAD <= last_slot && ids[THREAD] != 0) tables[target + id_places[THREAD]] = ids[THREAD];
}

// With `values`, a run's label is the place of its value.
KERNEL paint_runs(GLOBAL const LabelRun *runs, ulong count, uint width, GLOBAL const uint *values, uint has_values,
                  GLOBAL uint *RESTRICT target) {
    if (THREAD >= count) return;
    const LabelRun run = runs[THREAD];
    const uint value = has_values ? values[run.label] : run.label;
    if (value == 0) return;
    Pack pack;
    UNROLL for (int i = 0; i < PACK_PIXELS; i++) pack.at[i] = value;
    ulong at = (ulong)run.row * width + run.x;
    const ulong end = at + run.length;
    NO_UNROLL for (; at < end && at % PACK_PIXELS != 0; at++) target[at] = value;
    NO_UNROLL for (; at + PACK_PIXELS <= end; at += PACK_PIXELS) *(GLOBAL Pack *)(target + at) = pack;
    NO_UNROLL for (; at < end; at++) target[at] = value;
}

// From the complement of each object's first run's index and its last one's, to the same for its pixels.
KERNEL locate_ends(GLOBAL const LabelRun *RESTRICT runs, uint width, GLOBAL const uint *RESTRICT outer_runs,
                   ulong objects, GLOBAL ulong *tables, ulong target) {
    if (THREAD >= objects || outer_runs[2 * THREAD] == 0) return;
    const LabelRun first = runs[~outer_runs[2 * THREAD]], last = runs[outer_runs[2 * THREAD + 1]];
    GLOBAL ulong *ends = tables + target / 2 + 2 * THREAD;
    ends[0] = ~((ulong)first.row * width + first.x);
    ends[1] = (ulong)last.row * width + last.x + last.length - 1;
}
