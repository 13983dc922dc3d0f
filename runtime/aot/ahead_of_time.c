#include "runtime/aot/ahead_of_time.h"

#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "jit/replay/precompile.h"
#include "runtime/boot/boot.h"
#include "vm/code/register_code.h"
#include "vm/exception/exception.h"
#include "vm/flags/flags.h"
#include "vm/flags/options.h"
#include "vm/interp/call.h"
#include "vm/link/java_string.h"
#include "vm/link/known.h"
#include "vm/link/loader.h"
#include "vm/store/progress.h"
#include "vm/store/store.h"

#define ZIP_FILE "java/util/zip/ZipFile"

enum { MOST_PROBLEMS_SHOWN = 5 };

typedef struct {
    Arena *arena;
    VEC(const char *) names;
    VEC(const char *) problems;
} Inputs;

/* What lies under META-INF/versions is found by the name that it has outside. */
static void add_file(Inputs *inputs, const char *path)
{
    int length = (int)strlen(path) - (int)strlen(".class");
    if (length > 0 && strcmp(path + length, ".class") == 0 && !text_after(path, "META-INF/") &&
        strcmp(path, "module-info.class") != 0)
        VEC_PUSH(inputs->arena, inputs->names, arena_printf(inputs->arena, "%.*s", length, path));
}

static const char *take_exception_text(Thread *t, Arena *arena)
{
    const Object *thrown = exception_take(t), *message = object_get_ref(thrown, offsets.Throwable_detailMessage);
    const char *text = message ? string_text(arena, message) : "";
    return arena_printf(arena, "%s: %.*s", class_external_name(arena, object_class(thrown)), (int)strcspn(text, "\n"),
                        text);
}

static void add_folder(Inputs *inputs, char *folder)
{
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *file; walk && (file = fts_read(walk));) {
        const char *inside = file->fts_path + strlen(folder);
        if (file->fts_info == FTS_F)
            add_file(inputs, inside + strspn(inside, "/"));
    }
    if (walk)
        fts_close(walk);
}

static Value ask(Thread *t, Object *receiver, Method *method)
{
    return exception_pending(t) ? NO_VALUE : java_call_virtual(t, method, ARGS(REF_VALUE(receiver)));
}

static void add_jar(Thread *t, Inputs *inputs, const char *path)
{
    Method *open = known_method(t, ZIP_FILE, "<init>", "(Ljava/lang/String;)V");
    Method *list = known_method(t, ZIP_FILE, "entries", "()Ljava/util/Enumeration;");
    Method *has_more = known_method(t, "java/util/Enumeration", "hasMoreElements", "()Z");
    Method *next = known_method(t, "java/util/Enumeration", "nextElement", "()Ljava/lang/Object;");
    Method *get_name = known_method(t, "java/util/zip/ZipEntry", "getName", "()Ljava/lang/String;");
    Object *path_string = string_new(t, path);
    Object *entries = ask(t, path_string ? java_construct(t, open, ARGS(REF_VALUE(path_string))) : NULL, list).ref;
    while (ask(t, entries, has_more).i && !exception_pending(t)) {
        const Object *name = ask(t, ask(t, entries, next).ref, get_name).ref;
        if (!exception_pending(t))
            add_file(inputs, string_text(inputs->arena, name));
    }
    if (exception_pending(t))
        exit_with_error("%s is not a jar or a folder of classes: %s", path, take_exception_text(t, inputs->arena));
}

static void add_input(Thread *t, Inputs *inputs, char *path)
{
    uint32_t earlier_count = inputs->names.count;
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        add_folder(inputs, path);
    else
        add_jar(t, inputs, path);
    if (inputs->names.count == earlier_count)
        warn_user("%s has no classes", path);
}

static Loader *application_loader(Thread *t)
{
    Method *get = known_method(t, "jdk/internal/loader/ClassLoaders", "appClassLoader", "()Ljava/lang/ClassLoader;");
    return loader_of(t, java_call_static(t, get, NULL).ref);
}

/* Returns how many of its methods now have code. */
static uint32_t compile_class(Thread *t, Inputs *inputs, Loader *loader, const char *name)
{
    Class *c = class_load(t, loader, symbol_of_transient(name));
    if (!c || !class_link(t, c)) {
        const char *problem = take_exception_text(t, inputs->arena);
        VEC_PUSH(inputs->arena, inputs->problems, arena_printf(inputs->arena, "%s: %s", name, problem));
        return 0;
    }
    for (Method *method = c->methods; method < c->methods + c->method_count; method++)
        if (method->bytecode && !register_code_of(t, method))
            exception_take(t);
    return flags.UseCompiler ? precompile_class(t, c) : 0;
}

static void report_problems(const Inputs *inputs)
{
    if (!inputs->problems.count)
        return;
    warn_user("%u of %u classes were left out, as they cannot be loaded or verified; is a library missing from -cp?",
              inputs->problems.count, inputs->names.count);
    for (uint32_t i = 0; i < inputs->problems.count && i < MOST_PROBLEMS_SHOWN; i++)
        fprintf(stderr, "  %s\n", inputs->problems.items[i]);
}

void ahead_of_time_compile(Thread *t, const char *paths)
{
    if (!store_is_writable())
        exit_with_error("-XX:Precompile needs a cache that it may write");
    SCOPED_ARENA(arena);
    Inputs inputs = {.arena = &arena};
    for (char *rest = arena_printf(&arena, "%s", paths); rest;)
        add_input(t, &inputs, strsep(&rest, ":"));
    if (!inputs.names.count)
        exit_with_error("there is nothing to compile");

    Loader *loader = application_loader(t);
    uint32_t method_count = 0;
    for (uint32_t i = 0; i < inputs.names.count && store_is_writable(); i++) {
        progress_show(i, inputs.names.count, "classes");
        method_count += compile_class(t, &inputs, loader, inputs.names.items[i]);
    }
    progress_show(inputs.names.count, inputs.names.count, "classes");
    report_problems(&inputs);
    uint32_t class_count = inputs.names.count - inputs.problems.count;
    if (flags.PrintTrainingProgress)
        fprintf(stderr, "Compiled %u methods of %u classes\n", method_count, class_count);
    flags.PrintTrainingProgress = false; /* what the VM still compiles for itself is not worth a second bar */
    shutdown_when_idle(t);
    exit(class_count ? 0 : 1);
}
