/* The figures kept for each iteration, in the order of iterations.tsv. The checksum follows them. */
#ifndef KILN_WARMUP_COLUMNS_H
#define KILN_WARMUP_COLUMNS_H

#define FOR_EACH_COLUMN(X)          \
    X(START, "start_ns")            \
    X(WALL, "wall_ns")              \
    X(CPU, "cpu_ns")                \
    X(MINOR_FAULTS, "minor_faults") \
    X(MAJOR_FAULTS, "major_faults") \
    X(ALLOCATED, "allocated_bytes") \
    X(GC, "gc_ms")                  \
    X(COMPILE, "compile_ms")
#define AS_COLUMN(name, text) COLUMN_##name,
typedef enum { FOR_EACH_COLUMN(AS_COLUMN) COLUMN_COUNT } Column;

#define AS_HEADING(name, text) text "\t"
#define ITERATIONS_HEADER FOR_EACH_COLUMN(AS_HEADING) "checksum\n"
#endif
