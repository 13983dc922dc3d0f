/* How large the generations are. Neither has a place of its own: each is a budget of lines. A budget grows only while
 * its collections take a noticeable share of the time, so a program that does not need memory does not get it. */
#include <sys/param.h>

#include "vm/flags/flags.h"
#include "vm/heap/collector.h"

#define MB_LINES ((size_t)(1 << 20) / LINE_BYTES)
#define HEAP_GRANULE_BYTES ((size_t)2 << 20)
#define LEAST_NURSERY_LINES (4 * MB_LINES)
#define NURSERY_CEILING_LINES (64 * MB_LINES) /* unless half the old generation is more */
#define EARLY_NURSERY_LINES (16 * MB_LINES)
#define EARLY_NANOS (3000L * 1000 * 1000)
#define LEAST_OLD_GROWTH_LINES (16 * MB_LINES)

/* Shares of the run time. */
static const double YOUNG_TOO_COSTLY = 0.03;
static const double EARLY_YOUNG_TOO_COSTLY = 0.12;
static const double YOUNG_NEGLIGIBLE = 0.005;
static const double FULL_TOO_COSTLY = 0.05;

static size_t nursery_lines, old_limit_lines;
static size_t eden_budget_lines, eden_lines;
static int64_t start_nanos, last_end_nanos, last_full_end_nanos;
static double young_cost;

size_t sizing_capacity_bytes(void)
{
    return ALIGN_UP((size_t)flags.MaxHeapSize, HEAP_GRANULE_BYTES);
}

/* A sliver stays free for the collector: without any, a full heap could not be defragmented. */
size_t sizing_reserve_lines(void)
{
    return space_capacity_lines() / 64;
}

size_t sizing_allocatable_lines(void)
{
    return space_free_lines() - MIN(space_free_lines(), sizing_reserve_lines());
}

/* Eden leaves room for its survivors, until so little is free that collections would be too frequent. */
static void start_eden(void)
{
    size_t allocatable = sizing_allocatable_lines();
    eden_budget_lines = MIN(nursery_lines, MAX(allocatable * 2 / 3, space_capacity_lines() / 32));
    eden_lines = 0;
}

static void set_old_limit(size_t growth_lines)
{
    size_t initial_lines = lines_for((size_t)flags.InitialHeapSize);
    size_t wanted = MAX(space.used_lines + MAX(growth_lines, LEAST_OLD_GROWTH_LINES), initial_lines * 2 / 3);
    old_limit_lines = MIN(wanted, space.used_lines + sizing_allocatable_lines() * 3 / 4);
}

static size_t least_nursery_lines(void)
{
    return MAX(LEAST_NURSERY_LINES, MIN(lines_for((size_t)flags.InitialHeapSize) / 3, NURSERY_CEILING_LINES));
}

void sizing_init(void)
{
    nursery_lines =
        flags.NewSize ? MAX(lines_for((size_t)flags.NewSize), (size_t)2 * BLOCK_LINES) : least_nursery_lines();
    start_nanos = last_end_nanos = last_full_end_nanos = monotonic_nanos();
    set_old_limit(0);
    start_eden();
}

bool sizing_admit_eden(size_t lines)
{
    return !eden_lines || eden_lines + lines <= eden_budget_lines;
}

void sizing_count_eden(size_t lines)
{
    eden_lines += lines;
}

size_t sizing_eden_lines(void)
{
    return eden_lines;
}

size_t sizing_eden_budget_lines(void)
{
    return eden_budget_lines;
}

size_t sizing_survivor_lines(void)
{
    return eden_budget_lines / 2;
}

size_t sizing_target_lines(void)
{
    size_t lines = MAX(old_limit_lines + eden_budget_lines, lines_for((size_t)flags.InitialHeapSize));
    return MIN(lines, space_capacity_lines());
}

bool sizing_wants_full(void)
{
    return space.used_lines - eden_lines > old_limit_lines;
}

/* A short run would spend on touching fresh memory all that a large nursery saves. */
static double tolerated_young_cost(void)
{
    bool is_early = nursery_lines >= EARLY_NURSERY_LINES && last_end_nanos - start_nanos < EARLY_NANOS;
    return is_early ? EARLY_YOUNG_TOO_COSTLY : YOUNG_TOO_COSTLY;
}

static void adapt_nursery(double cost)
{
    young_cost = (young_cost + cost) / 2;
    if (young_cost > tolerated_young_cost())
        nursery_lines = MIN(nursery_lines * 2, MAX(NURSERY_CEILING_LINES, space.used_lines / 2));
    else if (young_cost < YOUNG_NEGLIGIBLE)
        nursery_lines -= nursery_lines / 8;
    nursery_lines = MAX(nursery_lines, least_nursery_lines());
}

/* By CPU time, since a pause that was long because the collector lost its processor is no reason to grow. */
void sizing_adapt(bool full, int64_t cpu_nanos)
{
    int64_t end_nanos = monotonic_nanos();
    double pause = (double)cpu_nanos;
    if (full) {
        bool is_costly = pause > FULL_TOO_COSTLY * (double)(end_nanos - last_full_end_nanos);
        set_old_limit(is_costly ? space.used_lines * 3 / 2 : space.used_lines * 2 / 3);
        last_full_end_nanos = end_nanos;
    } else if (!flags.NewSize) {
        adapt_nursery(pause / (double)MAX(end_nanos - last_end_nanos, 1));
    }
    last_end_nanos = end_nanos;
    start_eden();
}

int64_t heap_nanos_since_full_collection(void)
{
    return monotonic_nanos() - last_full_end_nanos;
}
