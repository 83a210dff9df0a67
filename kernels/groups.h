// Groups of pixels, and how two of them merge. With EXTREMES a group is its largest filter key.
// Otherwise it is PARTS floats, by the arithmetic of src/primitive/moments.rs.

// What `first` and `second` say depends on the list that a merge is in.
typedef struct ALIGNED(16) { int first, second; float share, rest; } Merge;

#if EXTREMES
typedef uint Part;
#else
typedef float Part;
#endif
typedef struct { Part part[PARTS]; } Group;

// `option` is the flip of the keys, or the statistic.
#define ENDING uint option, float pixels
#define STANDARD_DEVIATION 3

#if EXTREMES
FUNCTION Group single(Pixel pixel, uint flip) {
    const Group group = {{filter_key(pixel, flip)}};
    return group;
}

FUNCTION Group merged(Group a, Group b, Merge merge) {
    a.part[0] = max(a.part[0], b.part[0]);
    return a;
}

FUNCTION Result finished(Group group, uint flip, float pixels) { return TO_RESULT(from_filter_key(group.part[0], flip)); }
#else
FUNCTION Group single_value(float value) {
    Group group;
    UNROLL for (int part = 0; part < PARTS; part++) group.part[part] = part == 0 ? value : PIXEL_IS_FLOAT ? value - value : 0.0f;
    return group;
}

FUNCTION Group single(Pixel pixel, uint statistic) { return single_value((float)pixel); }

FUNCTION Group merged(Group a, Group b, Merge merge) {
#if PARTS == 1
    a.part[0] += b.part[0];
#else
    const float gap = (b.part[0] - a.part[0]) + (b.part[1] - a.part[1]);
    const float moved = fma(gap, merge.share, a.part[1]), high = a.part[0] + moved;
    a.part[2] = fma(merge.share, fma(merge.rest * gap, gap, b.part[2]), merge.rest * a.part[2]);
    a.part[1] = moved - (high - a.part[0]);
    a.part[0] = high;
#endif
    return a;
}

FUNCTION Result finished(Group group, uint statistic, float pixels) {
    const float last = group.part[PARTS - 1];
    return TO_RESULT(PARTS == 1 ? last / pixels : statistic == STANDARD_DEVIATION ? sqrt(last) : last);
}
#endif

// What a total starts from. Merging into it leaves an extreme or a sum exactly as it is.
FUNCTION Group nothing() {
    Group group;
    UNROLL for (int part = 0; part < PARTS; part++) group.part[part] = (Part)-0.0f;
    return group;
}

// Merges a term into each of a thread's RUN totals. A list's first merge replaces them.
FUNCTION void merge_run(Group *totals, const Group *terms, Merge merge) {
    if (PARTS > 1 && merge.rest == 0.0f) {
        UNROLL for (int i = 0; i < RUN; i++) totals[i] = terms[i];
    } else {
        UNROLL for (int i = 0; i < RUN; i++) totals[i] = merged(totals[i], terms[i], merge);
    }
}

// In local memory each part of a group has a plane of its own, with room for a whole work group's runs.
#define PLANE (RUN * GROUP_SIZE)

FUNCTION Group load_group(LOCAL const Part *first) {
    Group group;
    UNROLL for (int part = 0; part < PARTS; part++) group.part[part] = first[part * PLANE];
    return group;
}

FUNCTION void store_group(LOCAL Part *first, Group group) {
    UNROLL for (int part = 0; part < PARTS; part++) first[part * PLANE] = group.part[part];
}
