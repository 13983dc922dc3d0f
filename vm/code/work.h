/* Estimates from a method's profile how much it does, in units of a simple instruction. */
#ifndef KILN_WORK_H
#define KILN_WORK_H
#include "vm/base/base.h"

/* The first two include the small callees that a compiler would inline. */
typedef struct {
    double executed; /* since profiling began */
    uint32_t size;   /* of what has run at all */
    double calls;    /* that it has made of other methods than getters and itself */
} Work;

Work work_of(const Method *method, uint64_t profiled_calls); /* without a profile, each instruction runs once a call */
#endif
