#include "tools/warmup/run/vm_command.h"

static void add_cache_flags(json_t *command, const Invocation *run)
{
    const char *family = json_text(run->vm, "family"), *state = json_text(run->vm, "cache");
    if (run->trains) {
        json_add_word(command, "-XX:AOTCacheOutput=%s", run->cache_file);
    } else if (run->cache_file) {
        json_add_word(command, "-XX:AOTCache=%s", run->cache_file);
        json_add_word(command, "-XX:AOTMode=on"); /* a cache that does not fit is an error, and not a cold run */
    } else if (g_str_equal(family, "kiln")) {
        json_add_word(command, "-XX:-UseDiskCache");
    }
    if (g_str_equal(state, "cold") && !g_str_equal(family, "other"))
        json_add_word(command, "-Xshare:off");
}

static void add_class_path(json_t *command, const Invocation *run)
{
    g_autofree char *rest = json_join(json_object_get(run->benchmark, "path"), ":");
    json_add_word(command, "-cp");
    json_add_word(command, "%s/" HARNESS_JAR ":%s/%s%s%s", run->plan->folder, run->plan->folder,
                  json_text(run->benchmark, "jar"), *rest ? ":" : "", rest);
}

static void add_driver(json_t *command, const Invocation *run)
{
    const char *driver = json_text(run->benchmark, "driver");
    const char *suite = json_string_value(json_array_get(json_object_get(run->benchmark, "path"), 0));
    g_autofree char *harness = g_build_filename(run->plan->folder, HARNESS_JAR, NULL),
                    *scratch = g_build_filename(run->folder, SCRATCH_FOLDER, NULL),
                    *iterations = g_strdup_printf("%" PRId64, json_whole(run->benchmark, "iterations"));
    json_auto_t *words;
    if (g_str_equal(driver, "renaissance")) {
        words = json_pack("[ss ss+ ss ss]", "-jar", suite, "--plugin", harness, "!kiln.warmup.RenaissancePlugin",
                          "--scratch-base", scratch, "--repetitions", iterations);
    } else if (g_str_has_prefix(driver, "dacapo")) {
        /* The callback must be found by the loader of DaCapo's harness, which in 9.12 is not the application's. */
        if (g_str_equal(driver, "dacapo")) {
            add_class_path(command, run);
        } else {
            g_autofree char *address = g_filename_to_uri(harness, NULL, NULL);
            json_add_word(command, "-Ddacapo.callback.classpath=%s", address);
            json_add_word(command, "-cp");
            json_add_word(command, "%s", suite);
        }
        words =
            json_pack("[s ss ss+ ss]", json_text(run->benchmark, "main"), "--callback", "kiln.warmup.DaCapoCallback",
                      "--scratch-directory", scratch, "/dacapo", "--iterations", iterations);
    } else {
        add_class_path(command, run);
        words = json_pack("[ssss]", "kiln.warmup.Harness", driver, json_text(run->benchmark, "entry"), iterations);
    }
    json_array_extend(command, words);
    json_array_extend(command, json_object_get(run->benchmark, "args"));
}

json_t *vm_command(const Invocation *run)
{
    json_t *command = json_pack("[s]", json_text(run->vm, "java"));
    add_cache_flags(command, run);
    if (!run->trains && json_is_true(json_object_get(run->plan->json, "events")))
        vm_log_add_flags(command, run);
    if (g_str_equal(json_text(run->vm, "family"), "hotspot"))
        json_add_word(command, "-XX:ErrorFile=%s/hs_err.log", run->folder);
    json_array_extend(command, json_object_get(run->vm, "flags"));
    json_array_extend(command, json_object_get(run->benchmark, "flag"));
    json_add_word(command, "-Dkiln.warmup.probe=%s/" PROBE_LIBRARY, run->plan->folder);
    json_add_word(command, "-Dkiln.warmup.iterations=%s/" ITERATIONS_FILE, run->folder);
    json_add_word(command, "-Dkiln.warmup.counters=%s",
                  json_is_true(json_object_get(run->plan->json, "counters")) ? "true" : "false");
    json_add_word(command, "-Dkiln.warmup.launch=%" PRId64, run->launch_ns);
    add_driver(command, run);
    return command;
}
