#include "vm/store/environment.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <libgen.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/base/arena.h"

/* The start of an ELF file has its headers and its build ID, which is the linker's hash of all the rest. */
enum { START_BYTES = 4096 };

static Dl_info this_library(void)
{
    Dl_info library;
    CHECK(dladdr(environment_hash, &library));
    return library;
}

static char *vm_folder;

static void find_vm_folder(void)
{
    static Arena lasting;
    vm_folder = dirname(arena_printf(&lasting, "%s", this_library().dli_fname));
}

const char *environment_vm_folder(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_vm_folder);
    return vm_folder;
}

static Hash with_start_of_file(Hash hash, const char *path)
{
    char start[START_BYTES];
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return hash;
    ssize_t size_bytes = read(file, start, sizeof start);
    close(file);
    return hash_extend(hash, start, size_bytes > 0 ? (size_t)size_bytes : 0);
}

/* Entries name classes by their contents, so this need not read the whole class library to be right. */
static Hash with_jdk(Hash hash, Arena *arena, const char *java_home)
{
    const char *modules = arena_printf(arena, "%s/lib/modules", java_home);
    struct stat status = {0};
    stat(modules, &status);
    hash = hash_extend(hash, &status.st_size, sizeof status.st_size);
    hash = with_start_of_file(hash, modules);
    hash = with_start_of_file(hash, arena_printf(arena, "%s/lib/libjava.so", java_home));
    return with_start_of_file(hash, arena_printf(arena, "%s/release", java_home));
}

static Hash with_the_rest(Hash hash, const char *folder, const char *java_home)
{
    SCOPED_ARENA(arena);
    hash = with_start_of_file(hash, arena_printf(&arena, "%s/libkiln-low.so", folder));
    hash = with_start_of_file(hash, arena_printf(&arena, "%s/kiln-worker", folder));
    return with_jdk(hash, &arena, java_home);
}

Hash environment_hash(const char *java_home)
{
    /* From memory, since a new build may have replaced the file by now. */
    Hash hash = hash_extend(environment_cpu_hash(), this_library().dli_fbase, START_BYTES);
    return with_the_rest(hash, environment_vm_folder(), java_home);
}

Hash environment_hash_of_home(const char *kiln_home)
{
    SCOPED_ARENA(arena);
    const char *folder = arena_printf(&arena, "%s/lib/kiln", kiln_home);
    Hash hash = with_start_of_file(environment_cpu_hash(), arena_printf(&arena, "%s/libjvm.so", folder));
    return with_the_rest(hash, folder, kiln_home);
}
