// Weighted sums of red, green and blue, by the arithmetic of src/primitive/colours.rs.

KERNEL mix_colours(GLOBAL const Pixel *RESTRICT source, GLOBAL Result *RESTRICT target, GLOBAL const float *RESTRICT weights,
                   ulong frames, ulong pixels, int colours, int rows, float offset, float scale, float darkest) {
    const ulong own = THREAD;
    if (own >= frames * pixels) return;
    float values[3];
    UNROLL for (int colour = 0; colour < 3; colour++) {
        const float value = (float)source[own * colours + colour], light = value * scale;
        values[colour] = !OF_DENSITIES ? value : float_log(light < darkest ? darkest : light > 3.40282347e38f ? 3.40282347e38f : light);
    }
    const ulong first = own + (own < pixels ? 0 : own / pixels * (rows - 1) * pixels);
    for (int row = 0; row < rows; row++) {
        GLOBAL const float *of_row = weights + 3 * row;
        const float sum = fma(of_row[2], values[2], fma(of_row[1], values[1], fma(of_row[0], values[0], offset)));
        target[first + row * pixels] = TO_RESULT(OF_DENSITIES && sum <= 0.0f ? 0.0f : sum);
    }
}
