#include "tools/warmup/run/machine.h"

#include <sys/utsname.h>
#include <unistd.h>

const char *machine_name(void)
{
    static const char *const variables[] = {"KILN_WARMUP_MACHINE", "SLURMD_NODENAME"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        if (g_getenv(variables[i]) && *g_getenv(variables[i]))
            return g_getenv(variables[i]);
    return g_get_host_name();
}

double machine_load(void)
{
    double load = 0;
    getloadavg(&load, 1);
    return load;
}

bool cpus_parse(const char *list, cpu_set_t *set)
{
    CPU_ZERO(set);
    if (!g_regex_match_simple("^\\s*\\d{1,4}(-\\d{1,4})?([,;\\s]+\\d{1,4}(-\\d{1,4})?)*\\s*$", list, 0, 0) ||
        !g_str_is_ascii(list)) /* the pattern takes the digits and spaces of any script */
        return false;
    for (char *at = (char *)list; *(at += strspn(at, ",; \t\n\v\f\r"));) {
        long first = strtol(at, &at, 10), last = *at == '-' ? strtol(at + 1, &at, 10) : first;
        if (last < first || last >= CPU_SETSIZE)
            return false;
        for (long cpu = first; cpu <= last; cpu++)
            CPU_SET(cpu, set);
    }
    return true;
}

/* The first group that the pattern matches in one of the kernel's files. */
static void set_from_file(json_t *machine, const char *key, const char *path, const char *pattern)
{
    g_autofree char *text = NULL;
    g_autofree char *value = g_file_get_contents(path, &text, NULL, NULL) ? first_group(pattern, text) : NULL;
    json_set_text(machine, key, value ? value : "unknown");
}

json_t *machine_describe(const char *pinned_cpus)
{
    struct utsname system;
    uname(&system);
    json_t *machine = json_object();
    json_set_text(machine, "name", machine_name());
    set_from_file(machine, "cpu", "/proc/cpuinfo", "(?m)^(?:model name|CPU part)\\s*: (.+)$");
    json_set_text(machine, "architecture", system.machine);
    json_object_set_new(machine, "cores", json_integer(sysconf(_SC_NPROCESSORS_ONLN)));
    json_set_text(machine, "pinned_cpus", pinned_cpus);
    g_autofree char *governor =
        g_strdup_printf("/sys/devices/system/cpu/cpu%ld/cpufreq/scaling_governor", strtol(pinned_cpus, NULL, 10));
    set_from_file(machine, "governor", governor, "(?m)^(.+)$");
    set_from_file(machine, "memory", "/proc/meminfo", "(?m)^MemTotal: *(.+)$");
    set_from_file(machine, "system", "/etc/os-release", "(?m)^PRETTY_NAME=\"?([^\"\n]+)");
    json_set_text(machine, "kernel", system.release);
    json_object_set_new(machine, "load_before", json_real(machine_load()));
    return machine;
}
