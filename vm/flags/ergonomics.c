/* The flags whose values follow from other flags and from the machine. */
#include "vm/flags/container.h"
#include "vm/flags/flag_info.h"
#include "vm/flags/options.h"

#include <math.h>
#include <unistd.h>

enum { LEAST_MAX_HEAP_BYTES = 2 << 20, SMALL_HEAP_BYTES = 128 << 20 };

#define DERIVE(name, derived) (flags.name = (derived), flag_info[FLAG_##name].origin = FLAG_FROM_ERGONOMICS)

static void check_heap_sizes(void)
{
    if (flags.MaxHeapSize < LEAST_MAX_HEAP_BYTES)
        exit_with_error("Too small maximum heap; the nearest valid one is -Xmx%s",
                        flag_format_number(LEAST_MAX_HEAP_BYTES, FLAG_TYPE_SIZE).text);
    if (flags.InitialHeapSize > flags.MaxHeapSize)
        exit_with_error(
            "Initial heap size set to a larger value than the maximum heap size; the nearest valid one is -Xms%s",
            flag_format_number((double)flags.MaxHeapSize, FLAG_TYPE_SIZE).text);
}

static double share_of_memory(double percentage)
{
    return (double)flags.MaxRAM * percentage / 100;
}

/* HotSpot's rule, so that a container sized for it suits kiln too. */
static void derive_heap_sizes(void)
{
    double initial = fmax((double)flags.InitialHeapSize, share_of_memory(flags.InitialRAMPercentage));
    if (flags.MaxHeapSize == 0) {
        double small = share_of_memory(flags.MinRAMPercentage);
        double bytes =
            small < SMALL_HEAP_BYTES ? small : fmax(share_of_memory(flags.MaxRAMPercentage), SMALL_HEAP_BYTES);
        bytes = fmax(fmax(bytes, (double)flags.InitialHeapSize), LEAST_MAX_HEAP_BYTES);
        DERIVE(MaxHeapSize, (FlagSIZE)fmin(bytes, flag_info[FLAG_MaxHeapSize].most));
    }
    if (flags.InitialHeapSize == 0 && initial > 0)
        DERIVE(InitialHeapSize, (FlagSIZE)fmin(initial, (double)flags.MaxHeapSize));
}

static void derive_machine_size(void)
{
    ContainerLimits limits = container_limits();
    double physical_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (flags.MaxRAM == 0)
        DERIVE(MaxRAM, (FlagSIZE)fmin(physical_bytes, limits.memory_bytes));
    if (flags.ActiveProcessorCount <= 0)
        DERIVE(ActiveProcessorCount, (FlagINT)fmin(processor_count(), fmax(ceil(limits.processors), 1)));
    if (flags.ParallelGCThreads == 0)
        DERIVE(ParallelGCThreads,
               (FlagINT)fmin((double)flags.ActiveProcessorCount, flag_info[FLAG_ParallelGCThreads].most));
}

void flags_finish(void)
{
    derive_machine_size();
    derive_heap_sizes();
    check_heap_sizes();
    if (flags.UseCompiler && (flags.CompileThresholdScaling == 0 || flags.TieredStopAtLevel == 0))
        DERIVE(UseCompiler, false);
    if (!flags.UseCompiler && !flags.UseInterpreter)
        DERIVE(UseInterpreter, true);
    if (flags.PrintCommandLineFlags)
        flags_print_changed(stdout);
    if (flags.PrintFlagsFinal)
        flags_print(stdout);
}
