/* Linked into the unit tests of a cross build. Criterion starts its own program again for each test, and tests start
 * the worker, but the kernel may not know how to start an AArch64 program. */
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_aarch64_program(const char *path)
{
    Elf64_Ehdr header = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool has_header = read(file, &header, sizeof header) == sizeof header;
    close(file);
    return has_header && header.e_machine == EM_AARCH64;
}

/* Returns the arguments for the new `*path`. They are never freed. */
static char *const *through_emulator(const char **path, char *const *arguments)
{
    if (!is_aarch64_program(*path))
        return arguments;
    size_t count = 1;
    while (arguments[count])
        count++;
    char **longer = calloc(count + 2, sizeof *longer);
    longer[1] = realpath(*path, NULL);
    *path = longer[0] = KILN_BUILD_DIR "/cross/emulate";
    for (size_t i = 1; i < count; i++)
        longer[i + 1] = arguments[i];
    return longer;
}

#define ORIGINAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

int execve(const char *path, char *const *arguments, char *const *environment)
{
    arguments = through_emulator(&path, arguments);
    return ORIGINAL(execve)(path, arguments, environment);
}

int posix_spawnp(pid_t *pid, const char *path, const posix_spawn_file_actions_t *files,
                 const posix_spawnattr_t *attributes, char *const *arguments, char *const *environment)
{
    arguments = through_emulator(&path, arguments);
    return ORIGINAL(posix_spawnp)(pid, path, files, attributes, arguments, environment);
}
