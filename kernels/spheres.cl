// A sphere as the nested slices of `Columns` in src/primitive/moments.rs. A row is an offset along z
// and y; a slice is one along x, and a number of rows.

#define PARAMETERS                                                                            \
    GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, SHAPE(image),        \
    GLOBAL const Merge *RESTRICT rows, GLOBAL const Merge *RESTRICT slices, int slice_count, ENDING

#if SHARES_SLICES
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
    LOCAL Part *line = shared + own_team * team * RUN;

    Group total[RUN], slice[RUN], term[RUN];
    UNROLL for (int i = 0; i < RUN; i++) total[i] = slice[i] = single((Pixel)0, option);
    NO_UNROLL for (int index = 0, height = 0; index < slice_count;) {
        const int wanted = slices[index].second;
        NO_UNROLL for (int next = height; works && next < wanted; next++) {
            const Merge merge = rows[next];
            GLOBAL const Pixel *read = source + row_start(size, z + merge.first, y + merge.second) + left;
            FOR_RUN(Pixel, read, own, columns, value, { term[i] = single(value, option); })
            merge_run(slice, term, merge);
        }
        height = wanted;
        if (works) UNROLL for (int i = 0; i < RUN; i++) store_group(line + own + i * run_step, slice[i]);
        group_barrier();
        NO_UNROLL for (; index < slice_count && slices[index].second == height; index++) {
            const Merge merge = slices[index];
            if (!works) continue;
            UNROLL for (int part = 0; part < PARTS; part++) {
                FOR_RUN(Part, line + part * PLANE, own + merge.first, columns, value, { term[i].part[part] = value; })
            }
            merge_run(total, term, merge);
        }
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
    UNROLL for (int i = 0; i < RUN; i++) total[i] = slice[i] = single((Pixel)0, option);
    NO_UNROLL for (int column = 0; column < slice_count; column++) {
        const Merge outer = slices[column];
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
