#include "tools/warmup/base/embedded.h"

#include <gio/gio.h>

const char *embedded_file(const char *name, size_t *size)
{
    g_autofree char *path = g_strconcat("/warmup/", name, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(path, 0, NULL);
    return g_bytes_get_data(bytes, size); /* the command's own read-only data, which outlives `bytes` */
}
