#include "vm/flags/container.h"

#include "vm/base/arena.h"
#include "vm/flags/flags.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Version 1 writes a number near 2^63 for "no limit". */
static const double UNLIMITED = 0x1p62;

/* One of the numbers on the file's first line. A missing file, "max" and -1 all mean no limit. */
static double read_limit(Arena *arena, const char *folder, const char *name, int column)
{
    char line[64] = "", *rest = line;
    FILE *file = fopen(arena_printf(arena, "%s/%s", folder, name), "re");
    if (!file)
        return INFINITY;
    bool has_line = fgets(line, sizeof line, file);
    fclose(file);
    for (; column > 0; column--)
        rest = strchrnul(rest, ' ');
    double number = has_line ? (double)strtoll(rest, NULL, 10) : 0;
    return number > 0 && number < UNLIMITED ? number : INFINITY;
}

static void tighten(double *limit, double value)
{
    *limit = fmin(*limit, value);
}

static void read_version_2(Arena *arena, const char *folder, ContainerLimits *limits)
{
    tighten(&limits->memory_bytes, read_limit(arena, folder, "memory.max", 0));
    double quota = read_limit(arena, folder, "cpu.max", 0);
    if (isfinite(quota))
        tighten(&limits->processors, quota / read_limit(arena, folder, "cpu.max", 1));
}

static void read_version_1_memory(Arena *arena, const char *folder, ContainerLimits *limits)
{
    tighten(&limits->memory_bytes, read_limit(arena, folder, "memory.limit_in_bytes", 0));
}

static void read_version_1_cpu(Arena *arena, const char *folder, ContainerLimits *limits)
{
    double quota = read_limit(arena, folder, "cpu.cfs_quota_us", 0);
    if (isfinite(quota))
        tighten(&limits->processors, quota / read_limit(arena, folder, "cpu.cfs_period_us", 0));
}

/* A controller is mounted in the folder of its name; version 2 has one hierarchy, with no name. */
static const struct {
    const char *name;
    void (*read)(Arena *arena, const char *folder, ContainerLimits *limits);
} controllers[] = {{"", read_version_2}, {"memory", read_version_1_memory}, {"cpu", read_version_1_cpu}};

/* Goes up to the top of the mount, which is also where a container without a cgroup namespace finds its own group. */
static void read_hierarchy(const char *root, const char *controller, const char *group, ContainerLimits *limits)
{
    SCOPED_ARENA(arena);
    for (size_t i = 0; i < COUNT_OF(controllers); i++) {
        if (strcmp(controller, controllers[i].name) != 0)
            continue;
        char *path = arena_printf(&arena, "%s", strcmp(group, "/") == 0 ? "" : group), *slash;
        do {
            controllers[i].read(&arena, arena_printf(&arena, "%s/sys/fs/cgroup/%s%s", root, controller, path), limits);
            slash = strrchr(path, '/');
            if (slash)
                *slash = '\0';
        } while (slash);
    }
}

ContainerLimits container_limits(void)
{
    SCOPED_ARENA(arena);
    ContainerLimits limits = {INFINITY, INFINITY};
    const char *root = flags.ContainerRoot ? flags.ContainerRoot : "";
    FILE *groups = flags.UseContainerSupport ? fopen(arena_printf(&arena, "%s/proc/self/cgroup", root), "re") : NULL;
    if (!groups)
        return limits;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, groups) > 0) { /* "4:cpu,cpuacct:/a/b" */
        char *group = line;
        *strchrnul(line, '\n') = '\0';
        strsep(&group, ":");
        for (char *names = strsep(&group, ":"); names && group;)
            read_hierarchy(root, strsep(&names, ","), group, &limits);
    }
    free(line);
    fclose(groups);
    return limits;
}
