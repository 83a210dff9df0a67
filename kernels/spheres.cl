// A sphere as the nested slices of `Columns` in src/primitive/moments.rs. A row is an offset along z
// and y; a slice is one along x, and a number of rows.

#define PARAMETERS                                                                            \
    GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, SHAPE(image),        \
    GLOBAL const Merge *RESTRICT rows, GLOBAL const Merge *RESTRICT slices, int slice_count, ENDING

#if SHARES_SLICES
#if HAS_WARPS
// As FOR_RUN within a team's columns, which are few enough to count in bytes.
#define FOR_COLUMNS(SPACE, Type, first, x, value, body)                                         \
    UNROLL for (int i = 0; i < RUN; i++) {                                                      \
        const int bytes = sizeof(Type), offset = (x) * bytes + i * (run_step * bytes);          \
        const Type value = AT_BYTE(SPACE, Type, first, (uint)clamp(offset, 0, (columns - 1) * bytes)); \
        body                                                                                    \
    }
#else
#define FOR_COLUMNS(SPACE, Type, first, x, value, body) FOR_RUN(Type, first, x, columns, value, body)
#endif

// Each column of the image grows its slice once, and all results within reach read it from local
// memory. So a result costs a merge for each row and each slice, not for each pixel.
//
// A `team` of threads takes `span` results of a row, with the columns on either side that they need.
KERNEL merge_shared_slices(PARAMETERS, int span, uint team, uint first_group) {
    LOCAL_ARRAY Part shared[PARTS * PLANE];
    const Place size = SHAPE_OF(image);
    const uint teams = GROUP_SIZE / team, own_team = (uint)thread_id() / team, member = thread_id() - own_team * team;
    const uint spans = (size.x + span - 1) / span;
    const ulong item = (ulong)SLAB_GROUP * teams + own_team, row = item / spans, plane = row / size.y;
    const bool works = own_team < teams && plane < (ulong)size.z;
    const int z = (int)plane, y = (int)(row - plane * size.y), begin = (int)(item - row * spans) * span;
    const int left = max(begin - slice_count / 2, 0), columns = min((int)team * RUN, size.x - left);
    const int own = HAS_WARPS ? member : member * RUN, run_step = HAS_WARPS ? team : 1;
    LOCAL Part *line = shared + (works ? own_team * team * RUN : 0);

    Group total[RUN], slice[RUN], term[RUN];
    UNROLL for (int i = 0; i < RUN; i++) total[i] = slice[i] = nothing();
    NO_UNROLL for (int index = 0, height = 0; index < slice_count;) {
        const int wanted = slices[index].second;
        NO_UNROLL for (int next = height; works && next < wanted; next++) {
            const Merge merge = rows[next];
            GLOBAL const Pixel *read = source + row_start(size, z + merge.first, y + merge.second) + left;
            FOR_COLUMNS(GLOBAL, Pixel, read, own, value, { term[i] = single(value, option); })
            merge_run(slice, term, merge);
        }
        height = wanted;
        if (works) UNROLL for (int i = 0; i < RUN; i++) store_group(line + own + i * run_step, slice[i]);
        group_barrier();
        Merge merge = slices[index];
        do {
            UNROLL for (int part = 0; part < PARTS; part++) {
                FOR_COLUMNS(LOCAL, Part, line + part * PLANE, own + merge.first, value, { term[i].part[part] = value; })
            }
            merge_run(total, term, merge);
            merge = slices[min(++index, slice_count - 1)];
        } while (index < slice_count && merge.second == height);
        group_barrier();
    }
    const int end = min(begin + span, size.x);
    UNROLL for (int i = 0; i < RUN; i++) {
        const int x = left + own + i * run_step;
        if (works && x >= begin && x < end) target[row * size.x + x] = finished(total[i], option, pixels);
    }
}

#else
// For a sphere too small to gain from sharing, or too wide for local memory.
KERNEL merge_own_slices(PARAMETERS, uint first_group) {
    START_RUN(image)
    Group total[RUN], slice[RUN], term[RUN];
    UNROLL for (int i = 0; i < RUN; i++) total[i] = nothing();
    NO_UNROLL for (int column = 0; column < slice_count; column++) {
        const Merge outer = slices[column];
        UNROLL for (int i = 0; i < RUN; i++) slice[i] = nothing();
        NO_UNROLL for (int index = 0; index < outer.second; index++) {
            const Merge inner = rows[index];
            GLOBAL const Pixel *row = source + row_start(size, place.z + inner.first, place.y + inner.second);
            FOR_RUN(Pixel, row, place.x + outer.first, size.x, value, { term[i] = single(value, option); })
            merge_run(slice, term, inner);
        }
        merge_run(total, slice, outer);
    }
    STORE_RUN(target, finished(total[i], option, pixels))
}
#endif
