/* Boxing and unboxing. */
#include "jit/build/intrinsics/intrinsic.h"

const Intrinsic box_intrinsics[] = {
    {0},
};
