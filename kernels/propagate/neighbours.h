// Runs the body for the offsets `dz`, `dy` and `dx` to each neighbour, in row-major order.
#define FOR_OFFSETS(body)                                            \
    UNROLL for (int dz = -IS_STACK; dz <= IS_STACK; dz++) {          \
        UNROLL for (int dy = -1; dy <= 1; dy++) {                    \
            UNROLL for (int dx = -1; dx <= 1; dx++) {                \
                const int moves = (dz != 0) + (dy != 0) + (dx != 0); \
                if (moves == 1 || (moves > 1 && HAS_DIAGONALS)) {    \
                    body                                             \
                }                                                    \
            }                                                        \
        }                                                            \
    }
