#include "vm/base/address_space.h"

#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { HEADROOM_BYTES = 32 << 20 };

AddressLimits address_limits = {INFINITY, INFINITY};

static double limit_of(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? (double)limit.rlim_cur : INFINITY;
}

/* glibc reserves 64 MB for each of up to eight arenas a processor. */
static void limit_malloc_arenas(void)
{
    enum { BYTES_PER_ARENA = 1 << 30, USUAL_ARENAS_PER_PROCESSOR = 8 };
    double count = address_limits.total_bytes / BYTES_PER_ARENA + 1;
    if (isfinite(count) && count < USUAL_ARENAS_PER_PROCESSOR * processor_count() && !getenv("MALLOC_ARENA_MAX"))
        mallopt(M_ARENA_MAX, (int)count);
}

void address_space_init(void)
{
    address_limits = (AddressLimits){limit_of(RLIMIT_AS), limit_of(RLIMIT_DATA)};
    limit_malloc_arenas();
}

bool address_space_is_limited(void)
{
    return isfinite(address_limits.total_bytes) || isfinite(address_limits.data_bytes);
}

/* A trial mapping would take the room from other threads while it lasted. Gives zeros if /proc cannot be read. */
static AddressLimits measure_use(void)
{
    enum { TOTAL_COLUMN = 0, DATA_COLUMN = 5 };
    char text[128] = "", *rest = text;
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return (AddressLimits){0};
    bool is_read = read(file, text, sizeof text - 1) > 0;
    close(file);
    double bytes[DATA_COLUMN + 1] = {0};
    for (size_t i = 0; is_read && i < COUNT_OF(bytes); i++)
        bytes[i] = (double)strtoul(rest, &rest, 10) * getpagesize();
    return (AddressLimits){bytes[TOTAL_COLUMN], bytes[DATA_COLUMN]};
}

bool address_space_can_spare(size_t size_bytes)
{
    if (!address_space_is_limited())
        return true;
    AddressLimits use = measure_use();
    double left = fmin(address_limits.total_bytes - use.total_bytes, address_limits.data_bytes - use.data_bytes);
    return (double)size_bytes + HEADROOM_BYTES <= left;
}
