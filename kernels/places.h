// Places in an image, and shapes.

typedef struct { int z, y, x; } Place;

// The host passes a shape as three arguments.
#define SHAPE(name) int name##_depth, int name##_height, int name##_width
#define SHAPE_OF(name) make_place(name##_depth, name##_height, name##_width)

FUNCTION Place make_place(int z, int y, int x) {
    const Place place = {z, y, x};
    return place;
}

// The offset of a row, with the edges repeated.
FUNCTION long row_start(Place size, int z, int y) {
    return ((long)clamp(z, 0, size.z - 1) * size.y + clamp(y, 0, size.y - 1)) * size.x;
}

// The offset of the pixel that is nearest to a place.
FUNCTION long nearest_index(Place place, Place size) { return row_start(size, place.z, place.y) + clamp(place.x, 0, size.x - 1); }

FUNCTION bool is_inside(Place place, Place size) {
    return (uint)place.z < (uint)size.z && (uint)place.y < (uint)size.y && (uint)place.x < (uint)size.x;
}

// Where a tile starts, if those with these sides are counted in row-major order.
FUNCTION Place corner_of(uint tile, Place sides, Place size) {
    const uint across = (uint)(size.x + sides.x - 1) / sides.x, down = (uint)(size.y + sides.y - 1) / sides.y;
    return make_place(tile / across / down * sides.z, tile / across % down * sides.y, tile % across * sides.x);
}
