// Runs of labels, by the rules of src/primitive/regions/.

typedef struct ALIGNED(16) { uint row, x, length, label; } LabelRun;

// Runs the body on each pixel `i` of a run that begins at `start`. Whole packs touch the fewest sectors.
#define FOR_PIXELS_OF_RUN(source, pixels, start, length, value, body)                           \
    for (ulong first = (start) / PACK_PIXELS * PACK_PIXELS; first < (start) + (length); first += PACK_PIXELS) { \
        const Pack pack = load_pack(source, pixels, first);                                     \
        UNROLL for (int place = 0; place < PACK_PIXELS; place++) {                              \
            const uint i = (uint)(first - (start)) + place;                                     \
            const Pixel value = pack.at[place];                                                 \
            if (i < (length)) { body }                                                          \
        }                                                                                       \
    }

// The slot of an object among `slots` in local memory. They hold an object's place plus 1, or 0, and are never full.
FUNCTION uint claim_slot(LOCAL uint *owners, uint slots, uint object) {
    uint slot = object % slots;
    for (;;) {
        const uint owner = atomic_swap_if(owners + slot, 0u, object + 1);
        if (owner == 0 || owner == object + 1) return slot;
        // The number of slots is a prime, so any step reaches them all.
        slot += 1 + object / slots % 251;
        if (slot >= slots) slot -= slots;
    }
}
