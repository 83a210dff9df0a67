// The product of two matrices, in the order of arithmetic that src/primitive/window.rs gives.

KERNEL matrix_product(GLOBAL const float *RESTRICT right, GLOBAL float *RESTRICT target, SHAPE(product),
                      GLOBAL const float *RESTRICT left, int shared_length, uint first_group) {
    START_RUN(product)
    float sums[RUN];
    UNROLL for (int i = 0; i < RUN; i++) sums[i] = 0.0f;
    NO_UNROLL for (int k = 0; k < shared_length; k++) {
        const float weight = left[(long)place.y * shared_length + k];
        FOR_RUN(float, right + (long)k * size.x, place.x, size.x, value, { sums[i] = fma(weight, value, sums[i]); })
    }
    STORE_RUN(target, sums[i])
}
