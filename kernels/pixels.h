// Reading an image of type Pixel in 16-byte packs, and ordering its values.

#define PACK_PIXELS (16 / PIXEL_SIZE)
DEFINE_PACK(Pack, Pixel, PACK_PIXELS);

// The pack that starts at pixel `first`, with zeros beyond the end of the image.
FUNCTION Pack load_pack(GLOBAL const Pixel *source, ulong pixels, ulong first) {
    if (first + PACK_PIXELS <= pixels) return *(GLOBAL const Pack *)(source + first);
    Pack pack;
    UNROLL for (int i = 0; i < PACK_PIXELS; i++) pack.at[i] = first + i < pixels ? source[first + i] : (Pixel)0;
    return pack;
}

// Runs the body on this thread's share of the group's PACKS_PER_THREAD * GROUP_SIZE packs.
#define FOR_EACH_PIXEL(source, pixels, value, body)                                         \
    for (int turn = 0; turn < PACKS_PER_THREAD; turn++) {                                   \
        const ulong first =                                                                 \
            (((ulong)group_id() * PACKS_PER_THREAD + turn) * GROUP_SIZE + thread_id()) * PACK_PIXELS; \
        if (first + PACK_PIXELS <= pixels) {                                                \
            const Pack pack = *(GLOBAL const Pack *)(source + first);                       \
            UNROLL for (int i = 0; i < PACK_PIXELS; i++) {                                  \
                const Pixel value = pack.at[i];                                             \
                body                                                                        \
            }                                                                               \
        } else {                                                                            \
            for (ulong index = first; index < pixels; index++) {                            \
                const Pixel value = source[index];                                          \
                body                                                                        \
            }                                                                               \
        }                                                                                   \
    }

// Order keys are unsigned integers that sort as pixels do, with NaNs beyond the infinities.
#define SIGN 0x80000000u

#if PIXEL_IS_FLOAT
FUNCTION uint order_key(float value) {
    return as_uint(value) & SIGN ? ~as_uint(value) : as_uint(value) | SIGN;
}
FUNCTION float from_order_key(uint key) { return as_float(key & SIGN ? key ^ SIGN : ~key); }
FUNCTION bool is_finite(float value) { return (as_uint(value) & ~SIGN) < 0x7f800000u; }

// Times a power of two that a float may not hold.
FUNCTION float scaled(float value, int exponent) {
    return value * as_float((uint)(exponent / 2 + 127) << 23) * as_float((uint)(exponent - exponent / 2 + 127) << 23);
}
#else
#define KEY_FLIP (PIXEL_IS_SIGNED ? SIGN : 0u)
FUNCTION uint order_key(Pixel value) { return (uint)(int)value ^ KEY_FLIP; }
FUNCTION Pixel from_order_key(uint key) { return (Pixel)(key ^ KEY_FLIP); }
FUNCTION bool is_finite(Pixel value) { return true; }
#endif

// A filter key is largest for the largest pixel, or for the smallest if `flip` is all ones. NaN beats
// both. Unless flipped, it has no more bits than a pixel.
#if PIXEL_IS_FLOAT
// This many order keys of NaNs lie at each end. Subtracting wraps the lower ones round to the top.
#define NAN_KEYS 0x7fffffu
FUNCTION uint filter_key(float value, uint flip) {
    return (as_uint(value) ^ ((uint)(as_int(value) >> 31) | SIGN) ^ flip) - NAN_KEYS;
}
FUNCTION float from_filter_key(uint key, uint flip) { return from_order_key((key + NAN_KEYS) ^ flip); }
#define IS_NAN_KEY(key) ((key) > ~0u - 2 * NAN_KEYS)
#else
#define KEY_BIAS (PIXEL_IS_SIGNED ? 1u << (8 * PIXEL_SIZE - 1) : 0u)
FUNCTION uint filter_key(Pixel value, uint flip) { return ((uint)(int)value + KEY_BIAS) ^ flip; }
FUNCTION Pixel from_filter_key(uint key, uint flip) { return (Pixel)((key ^ flip) - KEY_BIAS); }
#define IS_NAN_KEY(key) false
#endif
