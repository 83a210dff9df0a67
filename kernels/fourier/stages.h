// A group transforms 2^line_bits lines at once, as src/primitive/fourier/plan.rs describes, with the
// arithmetic of src/cpu/fourier/butterflies.rs. The points of all lines interleave.

// Local memory holds few groups at once, so each may take more registers.
#undef RESIDENT_GROUPS
#define RESIDENT_GROUPS 3

typedef struct ALIGNED(8) { float re, im; } Complex;

#if IN_LOCAL
#define SPACE LOCAL
// Spreads strided accesses over the banks.
#define SLOT(index) ((index) ^ ((index) >> 5 & 31))
#define wait_for_group group_barrier
#define DECLARE_LINES LOCAL_ARRAY float re[LOCAL_POINTS], im[LOCAL_POINTS];
#else
#define SPACE GLOBAL
#define SLOT(index) (index)
#define wait_for_group group_global_barrier
#define DECLARE_LINES GLOBAL float *re = workspace + 2 * (ulong)group_id() * size, *im = re + size;
#endif

// `radices` has three bits for each stage, with the first lowest, and 1 for 8. The twiddles are
// followed by the chirp and its response. A `workspace` serves lines that are too long for local memory.
#define PLAN_PARAMETERS \
    uint length, uint size, ulong radices, GLOBAL const Complex *RESTRICT constants, uint line_bits
#define PLAN length, size, radices, constants, line_bits
#define LINES_PARAMETERS SPACE float *re, SPACE float *im

FUNCTION Complex complex_of(float re, float im) {
    Complex made;
    made.re = re;
    made.im = im;
    return made;
}

FUNCTION Complex point_at(LINES_PARAMETERS, uint index) { return complex_of(re[SLOT(index)], im[SLOT(index)]); }

FUNCTION void set_point(LINES_PARAMETERS, uint index, Complex point) {
    re[SLOT(index)] = point.re;
    im[SLOT(index)] = point.im;
}

FUNCTION Complex times(Complex a, Complex b) {
    return complex_of(fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re));
}

FUNCTION Complex plus(Complex a, Complex b) { return complex_of(a.re + b.re, a.im + b.im); }
FUNCTION Complex minus(Complex a, Complex b) { return complex_of(a.re - b.re, a.im - b.im); }
// With b turned clockwise by a quarter.
FUNCTION Complex plus_turned(Complex a, Complex b) { return complex_of(a.re + b.im, a.im - b.re); }
FUNCTION Complex minus_turned(Complex a, Complex b) { return complex_of(a.re - b.im, a.im + b.re); }
FUNCTION Complex scaled(Complex a, float by) { return complex_of(a.re * by, a.im * by); }
FUNCTION Complex plus_scaled(Complex a, Complex b, float by) { return complex_of(fma(b.re, by, a.re), fma(b.im, by, a.im)); }
FUNCTION Complex turned_slightly(Complex a) { return scaled(plus_turned(a, a), 0.70710678f); }

// Of the points x[0], x[step], x[2 * step] and x[3 * step].
FUNCTION void butterfly_of_four(Complex *x, const int step) {
    const Complex even = plus(x[0], x[2 * step]), even_apart = minus(x[0], x[2 * step]);
    const Complex odd = plus(x[step], x[3 * step]), odd_apart = minus(x[step], x[3 * step]);
    x[0] = plus(even, odd);
    x[step] = plus_turned(even_apart, odd_apart);
    x[2 * step] = minus(even, odd);
    x[3 * step] = minus_turned(even_apart, odd_apart);
}

FUNCTION void butterfly(Complex *x, const int radix) {
    if (radix == 2) {
        const Complex sum = plus(x[0], x[1]);
        x[1] = minus(x[0], x[1]);
        x[0] = sum;
    } else if (radix == 3) {
        const Complex sum = plus(x[1], x[2]), apart = scaled(minus(x[1], x[2]), 0.8660254f);
        const Complex middle = plus_scaled(x[0], sum, -0.5f);
        x[0] = plus(x[0], sum);
        x[1] = plus_turned(middle, apart);
        x[2] = minus_turned(middle, apart);
    } else if (radix == 4) {
        butterfly_of_four(x, 1);
    } else if (radix == 5) {
        const float c1 = 0.309017f, c2 = -0.809017f, s1 = 0.95105654f, s2 = 0.58778524f;
        const Complex inner = plus(x[1], x[4]), inner_apart = minus(x[1], x[4]);
        const Complex outer = plus(x[2], x[3]), outer_apart = minus(x[2], x[3]);
        const Complex first = plus_scaled(plus_scaled(x[0], inner, c1), outer, c2);
        const Complex second = plus_scaled(plus_scaled(x[0], inner, c2), outer, c1);
        const Complex first_apart = plus_scaled(scaled(inner_apart, s1), outer_apart, s2);
        const Complex second_apart = plus_scaled(scaled(inner_apart, s2), outer_apart, -s1);
        x[0] = plus(x[0], plus(inner, outer));
        x[1] = plus_turned(first, first_apart);
        x[2] = plus_turned(second, second_apart);
        x[3] = minus_turned(second, second_apart);
        x[4] = minus_turned(first, first_apart);
    } else {
        butterfly_of_four(x, 2);
        butterfly_of_four(x + 1, 2);
        const Complex e0 = x[0], e1 = x[2], e2 = x[4], e3 = x[6];
        const Complex o0 = x[1], o1 = turned_slightly(x[3]), o2 = x[5], o3 = turned_slightly(x[7]);
        x[0] = plus(e0, o0);
        x[1] = plus(e1, o1);
        x[2] = plus_turned(e2, o2);
        x[3] = plus_turned(e3, o3);
        x[4] = minus(e0, o0);
        x[5] = minus(e1, o1);
        x[6] = minus_turned(e2, o2);
        x[7] = minus_turned(e3, o3);
    }
}

FUNCTION void butterflies(LINES_PARAMETERS, PLAN_PARAMETERS, uint span, const int radix, const int unscrambles) {
    GLOBAL const Complex *twiddles = constants + (size - radix * span);
    NO_UNROLL for (uint task = thread_id(); task < size / radix << line_bits; task += GROUP_SIZE) {
        const uint number = task >> line_bits, j = number % span, step = span << line_bits;
        const uint first = task + ((number - j) * (radix - 1) << line_bits);
        Complex x[8];
        UNROLL for (int q = 0; q < radix; q++) {
            x[q] = point_at(re, im, first + q * step);
            if (unscrambles && q > 0 && span > 1) x[q] = times(x[q], twiddles[(q - 1) * span + j]);
        }
        butterfly(x, radix);
        UNROLL for (int q = 0; q < radix; q++) {
            if (!unscrambles && q > 0 && span > 1) x[q] = times(x[q], twiddles[(q - 1) * span + j]);
            set_point(re, im, first + q * step, x[q]);
        }
    }
}

FUNCTION void stages(LINES_PARAMETERS, PLAN_PARAMETERS, const int unscrambles) {
    int shift = 0;
    if (unscrambles) {
        while (radices >> shift >> 3) shift += 3;
    }
    NO_UNROLL for (uint done = 1; done < size; shift += unscrambles ? -3 : 3) {
        const uint code = radices >> shift & 7, radix = code == 1 ? 8 : code;
        const uint span = unscrambles ? done : size / (done * radix);
        if (radix == 8) butterflies(re, im, PLAN, span, 8, unscrambles);
        else if (radix == 4) butterflies(re, im, PLAN, span, 4, unscrambles);
        else if (radix == 2) butterflies(re, im, PLAN, span, 2, unscrambles);
        else if (radix == 5) butterflies(re, im, PLAN, span, 5, unscrambles);
        else butterflies(re, im, PLAN, span, 3, unscrambles);
        done *= radix;
        wait_for_group();
    }
}

#if HAS_CHIRP
// Points beyond the factors become 0, up to `end`.
FUNCTION void multiply(LINES_PARAMETERS, GLOBAL const Complex *factors, uint count, uint end, uint line_bits) {
    NO_UNROLL for (uint index = thread_id(); index < end << line_bits; index += GROUP_SIZE) {
        Complex product = complex_of(0.0f, 0.0f);
        if (index >> line_bits < count) product = times(point_at(re, im, index), factors[index >> line_bits]);
        set_point(re, im, index, product);
    }
    wait_for_group();
}

FUNCTION void forward(LINES_PARAMETERS, PLAN_PARAMETERS) {
    GLOBAL const Complex *chirp = constants + size;
    multiply(re, im, chirp, length, size, line_bits);
    stages(re, im, PLAN, 0);
    multiply(re, im, chirp + length, size, size, line_bits);
    stages(im, re, PLAN, 1);
    multiply(re, im, chirp, length, length, line_bits);
}

FUNCTION void backward(LINES_PARAMETERS, PLAN_PARAMETERS) { forward(im, re, PLAN); }
#else
FUNCTION void forward(LINES_PARAMETERS, PLAN_PARAMETERS) { stages(re, im, PLAN, 0); }
FUNCTION void backward(LINES_PARAMETERS, PLAN_PARAMETERS) { stages(im, re, PLAN, 1); }
#endif

// As Axis::source, with -1 for a zero.
#define AXIS_PARAMETERS uint edge, uint first, uint after, uint pixels
#define AXIS edge, first, after, pixels

FUNCTION int source_of(uint point, uint length, AXIS_PARAMETERS) {
    const uint at = point + first < length ? point + first : point + first - length;
    if (at < pixels) return at;
    if (edge == EDGE_ZERO) return -1;
    const bool is_before = at >= pixels + after;
    if (edge == EDGE_NEAREST) return is_before ? 0 : pixels - 1;
    const uint folded = (is_before ? length - 1 - at : at) % (2 * pixels);
    return folded < pixels ? folded : 2 * pixels - 1 - folded;
}

FUNCTION uint opposite(uint frequency, uint length) { return frequency == 0 ? 0 : length - frequency; }
