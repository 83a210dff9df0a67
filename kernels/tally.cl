// How often each index occurs.

KERNEL tally(GLOBAL const Pixel *RESTRICT indices, ulong pixels, GLOBAL uint *counts, ulong length) {
    COUNT_PIXELS(indices, pixels, counts, index, index < length ? index : NO_BIN)
}
