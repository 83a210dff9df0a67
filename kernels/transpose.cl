// Copies between images whose axes lie in different orders. A group moves one tile, a box over up to five axes,
// through local memory. Bits is the unsigned integer of a pixel's size.
//
// Each image sees the tile as rows of pixels that follow each other in its memory. A row is the tile's first axis
// or, where the tile holds all of that, its first two. src/gpu/transpose.rs shapes the tiles and orders the axes.

#define SECTOR_PIXELS (32 / (uint)sizeof(Bits))

// Accesses that a thread starts together.
#define BATCH 4

typedef struct {
    ulong length;
    // In the image, and in local memory.
    long stride;
    int slot_stride;
    // The tile's length, how many tiles the axis has, and how many groups lie between two of those.
    uint extent, tiles, groups_apart;
} Axis;

#define AXIS_ARGUMENTS(a) ulong a##length, long a##stride, int a##slot_stride, uint a##extent, uint a##tiles, uint a##groups_apart
#define AXIS(a) {a##length, a##stride, a##slot_stride, a##extent, a##tiles, a##groups_apart}

// One image's view of the walk.
typedef struct {
    long start;
    uint axes_in_row;
    Axis axes[5];
} Side;

#define SIDE_ARGUMENTS(s)                                                                                     \
    long s##start, uint s##axes_in_row, AXIS_ARGUMENTS(s##0), AXIS_ARGUMENTS(s##1), AXIS_ARGUMENTS(s##2), \
        AXIS_ARGUMENTS(s##3), AXIS_ARGUMENTS(s##4)
#define SIDE(s) {s##start, s##axes_in_row, {AXIS(s##0), AXIS(s##1), AXIS(s##2), AXIS(s##3), AXIS(s##4)}}

// Division by a multiplication, for numbers whose product is below 2^31.
FUNCTION uint reciprocal(uint divisor) { return 0x80000000u / divisor + 1; }
FUNCTION uint quotient(uint number, uint by) { return (ulong)(2 * number) * by >> 32; }

// The threads take a tile's pixels as items, row after row. Each row is turned round by a few items, so that
// its sectors begin where warps do and no two warps share one.
typedef struct ALIGNED(16) {
    // Of the row's first pixel.
    long index;
    int slot, item;
} Row;

// This group's tile, cut off at the image's edges.
typedef struct {
    uint rows, columns, by_columns;
    // From a column to the next in local memory, and what is added where the row's second axis steps on.
    int slot_step, slot_jump;
    uint by_first_extent;
    // The one that has this thread's number.
    Row own_row;
} Tile;

FUNCTION Tile find_tile(Side side) {
    Tile tile = {1, 1, 0, 0, 0, 0, {0, 0, 0}};
    long index = side.start;
    int slot = 0;
    uint rest = thread_id();
    UNROLL for (int n = 0; n < 5; n++) {
        const Axis axis = side.axes[n];
        if (axis.length == 1) break;
        const ulong first = axis.tiles > 1 ? (ulong)(group_id() / axis.groups_apart % axis.tiles) * axis.extent : 0;
        const uint extent = min(axis.length - first, (ulong)axis.extent);
        uint step;
        if (n < side.axes_in_row) {
            // Columns go up in memory, whichever way the axis does.
            step = axis.stride < 0 ? extent - 1 : 0;
            const int slot_stride = axis.stride < 0 ? -axis.slot_stride : axis.slot_stride;
            if (n == 0) tile.slot_step = slot_stride;
            if (n == 1) {
                tile.slot_jump = slot_stride - tile.slot_step * (int)tile.columns;
                tile.by_first_extent = reciprocal(tile.columns);
            }
            tile.columns *= extent;
        } else {
            step = rest % extent;
            rest /= extent;
            tile.rows *= extent;
        }
        index += (long)(first + step) * axis.stride;
        slot += step * axis.slot_stride;
    }
    const uint first_item = thread_id() * tile.columns, turn = ((uint)index - first_item) % SECTOR_PIXELS;
    const Row row = {index, slot, (int)(first_item + (turn < tile.columns ? turn : 0))};
    tile.own_row = row;
    tile.by_columns = reciprocal(tile.columns);
    return tile;
}

typedef struct {
    long index;
    int slot;
} Place;

FUNCTION uint row_of(Tile tile, uint item) { return quotient(item, tile.by_columns); }

FUNCTION Place place_of(Tile tile, Row row, uint item) {
    const uint column = min(item - row.item, item - row.item + tile.columns);
    const Place place = {row.index + column, (int)(row.slot + column * tile.slot_step + quotient(column, tile.by_first_extent) * tile.slot_jump)};
    return place;
}

// The local arrays are passed to no function, because PoCL loses track of them in one that it does not inline.
KERNEL transpose_tiles(GLOBAL const Bits *RESTRICT source, GLOBAL Bits *RESTRICT target, SIDE_ARGUMENTS(from), SIDE_ARGUMENTS(to)) {
    LOCAL_ARRAY Bits staged[TILE_SLOTS];
    LOCAL_ARRAY Row rows[GROUP_SIZE];
    const Side from = SIDE(from), to = SIDE(to);
    const Tile in_source = find_tile(from);
    rows[thread_id()] = in_source.own_row;
    group_barrier();
    const uint items = in_source.rows * in_source.columns;
    uint item = thread_id();
    NO_UNROLL for (; item + (BATCH - 1) * GROUP_SIZE < items; item += BATCH * GROUP_SIZE) {
        Place places[BATCH];
        Bits pixels[BATCH];
        UNROLL for (int i = 0; i < BATCH; i++) {
            places[i] = place_of(in_source, rows[row_of(in_source, item + i * GROUP_SIZE)], item + i * GROUP_SIZE);
            pixels[i] = source[places[i].index];
        }
        UNROLL for (int i = 0; i < BATCH; i++) staged[places[i].slot] = pixels[i];
    }
    NO_UNROLL for (; item < items; item += GROUP_SIZE) {
        const Place place = place_of(in_source, rows[row_of(in_source, item)], item);
        staged[place.slot] = source[place.index];
    }
    group_barrier();

    const Tile in_target = find_tile(to);
    rows[thread_id()] = in_target.own_row;
    group_barrier();
    for (item = thread_id(); item < items; item += GROUP_SIZE) {
        const Place place = place_of(in_target, rows[row_of(in_target, item)], item);
        target[place.index] = staged[place.slot];
    }
}
