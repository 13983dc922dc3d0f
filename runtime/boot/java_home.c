/* Nothing tells a VM where its class library is, so it looks around its own file and the launcher's. */
#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "runtime/boot/options.h"

typedef struct {
    const char *path; /* NULL if there is no class library */
    struct stat image;
} Home;

static Home home_above(const char *file, int levels)
{
    Home home = {0};
    char *path = file ? realpath(file, NULL) : NULL, *folder = path;
    if (!path)
        return home;
    while (levels-- > 0)
        folder = dirname(folder);
    /* Not a folder: /usr/lib/modules is the kernel's. */
    if (stat(arena_printf(&options.arena, "%s/lib/modules", folder), &home.image) == 0 && S_ISREG(home.image.st_mode))
        home.path = arena_printf(&options.arena, "%s", folder);
    free(path);
    return home;
}

static const char *find_home(void)
{
    Dl_info library;
    Home own = home_above(dladdr(&options, &library) ? library.dli_fname : NULL, 3); /* HOME/lib/kiln/libjvm.so */
    Home launchers = home_above("/proc/self/exe", 2);                                /* HOME/bin/java -XXaltjvm=... */
    /* kiln's own home keeps forks on kiln, but an image made by jlink has modules that no other home has. */
    bool is_same_library = own.image.st_dev == launchers.image.st_dev && own.image.st_ino == launchers.image.st_ino;
    if (launchers.path && !is_same_library)
        return launchers.path;
    return own.path ? own.path : home_above(secure_getenv("JAVA_HOME"), 0).path;
}

const char *options_java_home(void)
{
    static const char *home;
    if (!home)
        home = find_home();
    if (!home)
        exit_with_error(
            "cannot find a class library: libjvm.so is not in a JDK's lib folder; set JAVA_HOME to a JDK 25");
    return home;
}
