// The exponential and the logarithm repeat src/cpu/map/math.rs step by step, so they give its bits.

#define LN_2 0.693147182f
#define ROUNDER 12582912.0f

FUNCTION float float_exp(float x) {
    const float kept = x > 89.0f ? 89.0f : x < -104.0f ? 0.0f : x;
    const float shifted = fma(kept, 1.44269502f, ROUNDER), whole = shifted - ROUNDER;
    const float rest = fma(whole, 1.90465421e-9f, fma(whole, -LN_2, kept));
    const float terms = fma(fma(fma(fma(0.0013882518f, rest, 0.008366538f), rest, 0.0416672f), rest, 0.16666543f), rest, 0.49999997f);
    const int power = (int)(as_uint(shifted) - as_uint(ROUNDER)), first = power >> 1;
    const float value = (1.0f + fma(rest * rest, terms, rest)) * as_float((uint)(first + 127) << 23) *
                        as_float((uint)(power - first + 127) << 23);
    return x < -104.0f ? 0.0f : value;
}

// Subnormal numbers are left to the device.
FUNCTION float float_log(float x) {
    if (as_uint(x) - 0x00800000u > 0x7effffffu) return log(x);
    const int exponent = (as_int(x) - 0x3f3504f3) >> 23;
    const float excess = as_float(as_uint(x) - ((uint)exponent << 23)) - 1.0f;
    float terms = fma(fma(fma(0.087348364f, excess, -0.14307518f), excess, 0.14917974f), excess, -0.16570508f);
    terms = fma(fma(fma(fma(terms, excess, 0.19962072f), excess, -0.25001755f), excess, 0.3333395f), excess, -0.4999999f);
    return fma((float)exponent, LN_2, fma(excess * excess, terms, excess));
}
