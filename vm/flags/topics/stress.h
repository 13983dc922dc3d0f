/* Rows of vm/flags/flag_table.h. */
/* clang-format off */
#define FOR_EACH_STRESS_FLAG(X) \
    X(INT,    CollectEvery, 0, 0, 1 << 30, "Stress: collect at every Nth allocation") \
    X(INT,    DeoptimizeEvery, 0, 0, 1 << 30, "Stress: deoptimize at every Nth guard") \
    X(BOOL,   StressHotSpots, false, 0, 1, "Stress: inline into every method as if it were a hot spot") \
    X(BOOL,   VerifyHeap, false, 0, 1, "Stress: check the heap before and after each collection") \
    X(BOOL,   VerifyIR, false, 0, 1, "Stress: check the IR after each pass") \
    X(BOOL,   VerifyMetadata, false, 0, 1, "Stress: at exit, check that metadata holds no malloc or libjvm.so address")
