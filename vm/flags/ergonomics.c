/* The flags whose values follow from other flags and from the machine. */
#include "vm/base/address_space.h"
#include "vm/flags/container.h"
#include "vm/flags/flag_info.h"
#include "vm/flags/options.h"

#include <math.h>
#include <unistd.h>

enum { LEAST_MAX_HEAP_BYTES = 2 << 20, SMALL_HEAP_BYTES = 128 << 20 };

/* What a small program maps besides its heap and its code: the JDK's image, the snapshot, tables and stacks. Only the
 * second counts against `ulimit -d`. */
enum { BASIC_TOTAL_BYTES = 560 << 20, BASIC_DATA_BYTES = 288 << 20 };
enum { LEAST_FITTED_HEAP_BYTES = 16 << 20, LEAST_FITTED_CODE_BYTES = 4 << 20 };
/* Of the room beyond that. The rest is for the collector's tables, threads, classes and code. */
static const double DEFAULT_HEAP_SHARE = 0.6, LARGEST_HEAP_SHARE = 0.8;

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

static double room_for_data(void)
{
    return address_limits.data_bytes - BASIC_DATA_BYTES;
}

static double room_in_all(void)
{
    return fmin(address_limits.total_bytes - BASIC_TOTAL_BYTES, room_for_data());
}

/* HotSpot's rule, so that a container sized for it suits kiln too. */
static void derive_heap_sizes(void)
{
    double initial = fmax((double)flags.InitialHeapSize, share_of_memory(flags.InitialRAMPercentage));
    if (flags.MaxHeapSize == 0) {
        double small = share_of_memory(flags.MinRAMPercentage);
        double bytes =
            small < SMALL_HEAP_BYTES ? small : fmax(share_of_memory(flags.MaxRAMPercentage), SMALL_HEAP_BYTES);
        bytes = fmin(bytes, address_limits.total_bytes / 2);
        bytes = fmin(bytes, fmax(room_in_all() * DEFAULT_HEAP_SHARE, LEAST_FITTED_HEAP_BYTES));
        bytes = fmax(fmax(bytes, (double)flags.InitialHeapSize), LEAST_MAX_HEAP_BYTES);
        DERIVE(MaxHeapSize, (FlagSIZE)fmin(bytes, flag_info[FLAG_MaxHeapSize].most));
    }
    if (flags.InitialHeapSize == 0 && initial > 0)
        DERIVE(InitialHeapSize, (FlagSIZE)fmin(initial, (double)flags.MaxHeapSize));
}

/* Unlike HotSpot's, all of the heap counts against `ulimit -d` from the start. */
static void fit_heap_to_data_limit(void)
{
    double most =
        fmax(fmax(room_for_data() * LARGEST_HEAP_SHARE, LEAST_FITTED_HEAP_BYTES), (double)flags.InitialHeapSize);
    if ((double)flags.MaxHeapSize <= most)
        return;
    DERIVE(MaxHeapSize, (FlagSIZE)most);
    warn_user("MaxHeapSize is %ldm, to fit within `ulimit -d`", flags.MaxHeapSize >> 20);
}

/* The code cache is mapped twice, so an eighth takes a quarter of what is left. */
static void fit_code_cache(void)
{
    double left = room_in_all() - (double)flags.MaxHeapSize;
    double most = fmax(ldexp(floor(ldexp(left / 8, -20)), 20), LEAST_FITTED_CODE_BYTES);
    if (flag_info[FLAG_ReservedCodeCacheSize].origin == FLAG_FROM_DEFAULT && (double)flags.ReservedCodeCacheSize > most)
        DERIVE(ReservedCodeCacheSize, (FlagSIZE)most);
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
    address_space_init();
    derive_machine_size();
    derive_heap_sizes();
    check_heap_sizes();
    fit_heap_to_data_limit();
    fit_code_cache();
    if (flags.UseCompiler && (flags.CompileThresholdScaling == 0 || flags.TieredStopAtLevel == 0))
        DERIVE(UseCompiler, false);
    if (!flags.UseCompiler && !flags.UseInterpreter)
        DERIVE(UseInterpreter, true);
    if (flags.PrintCommandLineFlags)
        flags_print_changed(stdout);
    if (flags.PrintFlagsFinal)
        flags_print(stdout);
}
