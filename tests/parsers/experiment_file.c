/* An experiment file of kiln-warmup. It is only read: nothing that it names is started. */
// covers: tools/warmup/run/(experiment_file|settings)
#include "tests/parsers/target.h"
#include "tools/warmup/run/settings.h"

void target_start(void)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING); /* GLib's word for a broken precondition */
}

bool target_take(const uint8_t *bytes, size_t size_bytes)
{
    exit_is_refusal = true;
    json_t *experiment = experiment_file_read(input_as_file(bytes, size_bytes));
    char *text = json_dumps(experiment, 0); /* as the plan will be saved */
    g_assert(text);
    free(text);
    json_decref(experiment);
    return true;
}
