/* Nothing tells a VM where its class library is, so it looks around its own file and the launcher's. kiln's own home
 * is links into a JDK (runtime/launcher/link-home), which may have changed or gone since they were made. */
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/boot/options.h"
#include "vm/flags/options.h"

enum { JDK_RELEASE = 25 };

typedef struct {
    const char *path;
    bool has_library;
    struct stat image;
} Home;

/* NULL if there is no such file. */
static const char *folder_above(const char *file, int levels)
{
    char *path = file ? realpath(file, NULL) : NULL, *folder = path;
    if (!path)
        return NULL;
    while (levels-- > 0)
        folder = dirname(folder);
    const char *lasting = arena_printf(&options.arena, "%s", folder);
    free(path);
    return lasting;
}

static const char *image_path(const char *home)
{
    return arena_printf(&options.arena, "%s/lib/modules", home);
}

static Home home_above(const char *file, int levels)
{
    Home home = {.path = folder_above(file, levels)};
    /* Not a folder: /usr/lib/modules is the kernel's. */
    home.has_library = home.path && stat(image_path(home.path), &home.image) == 0 && S_ISREG(home.image.st_mode);
    return home;
}

/* The JDK that a home of kiln's links to, whether or not it is still there. NULL for any other folder. */
static const char *linked_jdk(const char *home)
{
    char target[PATH_MAX] = "";
    if (!home || readlink(image_path(home), target, sizeof target - 1) <= 0)
        return NULL;
    return arena_printf(&options.arena, "%s", dirname(dirname(target)));
}

static _Noreturn void refuse_jdk(const char *home, const char *problem)
{
    const char *jdk = linked_jdk(home);
    if (!jdk)
        exit_with_error("JDK %d is needed, but %s %s", JDK_RELEASE, home, problem);
    exit_with_error("JDK %d is needed, but %s %s. To choose another, run: %s/lib/kiln/kiln-setup [JDK]", JDK_RELEASE,
                    jdk, problem, home);
}

static const char *find_home(void)
{
    Dl_info library;
    Home own = home_above(dladdr(&options, &library) ? library.dli_fname : NULL, 3); /* HOME/lib/kiln/libjvm.so */
    Home launchers = home_above("/proc/self/exe", 2);                                /* HOME/bin/java -XXaltjvm=... */
    /* kiln's own home keeps forks on kiln, but an image made by jlink has modules that no other home has. */
    bool is_same_library = own.image.st_dev == launchers.image.st_dev && own.image.st_ino == launchers.image.st_ino;
    if (launchers.has_library && !is_same_library)
        return launchers.path;
    if (own.has_library)
        return own.path;
    if (linked_jdk(own.path))
        refuse_jdk(own.path, "no longer holds one");
    Home named = home_above(secure_getenv("JAVA_HOME"), 0);
    if (!named.has_library)
        exit_with_error(
            "cannot find a class library: libjvm.so is not in a JDK's lib folder; set JAVA_HOME to a JDK %d",
            JDK_RELEASE);
    return named.path;
}

/* A runtime that has been stripped of the file gets the benefit of the doubt. */
static void require_release(const char *home)
{
    FILE *file = fopen(arena_printf(&options.arena, "%s/release", home), "re");
    if (!file)
        return;
    char line[256];
    const char *version = NULL;
    while (!version && fgets(line, sizeof line, file))
        version = text_after(line, "JAVA_VERSION=\"");
    fclose(file);
    if (version && strtol(version, NULL, 10) != JDK_RELEASE)
        refuse_jdk(home, arena_printf(&options.arena, "is JDK %.*s", (int)strcspn(version, "\""), version));
}

const char *options_java_home(void)
{
    static const char *home;
    if (!home) {
        home = find_home();
        require_release(home);
    }
    return home;
}

const char *options_jdk_home(void)
{
    static const char *jdk;
    if (!jdk)
        jdk = folder_above(image_path(options_java_home()), 2) ?: options_java_home();
    return jdk;
}
