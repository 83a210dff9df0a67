// Tiles that rest unless something near them has changed lately; see src/gpu/propagate/tiles.rs.
// A round reads one copy of the pixels and of the stamps, and writes the other.

// The rounds that follow a tile's last waking, its last change, and the last time its work was cut short.
typedef struct { uint woken, changed, cut_short; } Stamps;

// The round that follows the last waking of any tile, and how many times tiles have worked.
typedef struct { uint woken, visits; } Progress;

typedef struct {
    Place size, grid, place, corner;
    uint round;
    Stamps stamps;
    GLOBAL Stamps *all_next, *next;
    GLOBAL Progress *progress;
} Tile;

#define TILE_PARAMETERS                                                                           \
    SHAPE(image), SHAPE(grid), uint first_tile, uint round, GLOBAL const Stamps *RESTRICT stamps, \
        GLOBAL Stamps *next_stamps, GLOBAL Progress *progress

// Declares this group's `tile`. Threads outside of the team return.
#define START_TILE                                                                              \
    if (thread_id() >= TEAM) return;                                                            \
    const Tile tile = nth_tile(first_tile + group_id(), SHAPE_OF(image), SHAPE_OF(grid), round, \
                               stamps, next_stamps, progress);

FUNCTION Tile nth_tile(uint index, Place size, Place grid, uint round, GLOBAL const Stamps *stamps,
                       GLOBAL Stamps *next_stamps, GLOBAL Progress *progress) {
    const uint row = index / grid.x;
    const Place place = make_place(row / grid.y, row % grid.y, index % grid.x);
    const Place corner = make_place(place.z * CORE_DEPTH, place.y * CORE_HEIGHT, place.x * CORE_WIDTH);
    const Stamps own = {stamps[index].woken, stamps[index].changed, stamps[index].cut_short};
    const Tile tile = {size, grid, place, corner, round, own, next_stamps, next_stamps + index, progress};
    return tile;
}

FUNCTION bool is_within(Place size, int z, int y, int x) {
    return ((uint)z < (uint)size.z) & ((uint)y < (uint)size.y) & ((uint)x < (uint)size.x);
}

FUNCTION long index_at(Place size, int z, int y, int x) { return ((long)z * size.y + y) * size.x + x; }

// A tile works for ROUNDS_AWAKE rounds after each waking, and at the start.
FUNCTION bool is_awake(Tile tile) { return tile.round - tile.stamps.woken < ROUNDS_AWAKE; }

// Whether the copy that this round writes lacks the tile's latest change.
FUNCTION bool is_stale(Tile tile) { return tile.stamps.changed == tile.round; }

// One thread of a tile that is awake or stale must call this.
FUNCTION void note_visit(Tile tile, bool has_changed) {
    if (has_changed) atomic_max(&tile.next->changed, tile.round + 1);
    if (ROUNDS_AWAKE > 1) atomic_max(&tile.next->woken, tile.stamps.woken);
    if (is_awake(tile)) atomic_add(&tile.progress->visits, 1u);
}

// Bit 9 z + 3 y + x stands for one of 3 × 3 × 3 pixels or tiles.
#define CUBE_BIT(dz, dy, dx) (1u << (9 * (dz) + 3 * (dy) + (dx) + 13))
#define WHOLE_CUBE 0x7ffffffu

// The whole team must call this.
FUNCTION void wake_around(Tile tile, uint cube) {
    if (cube == 0) return;
    FOR_SHARE(bit, 27) {
        const int z = tile.place.z + bit / 9 - 1, y = tile.place.y + bit / 3 % 3 - 1, x = tile.place.x + bit % 3 - 1;
        if ((cube >> bit & 1) && is_within(tile.grid, z, y, x)) {
            atomic_max(&tile.all_next[index_at(tile.grid, z, y, x)].woken, tile.round + 1);
        }
    }
    if (team_member() == 0) atomic_max(&tile.progress->woken, tile.round + 1);
}
