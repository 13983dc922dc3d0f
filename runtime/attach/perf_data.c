/* The file of counters that jps reads, in version 2.0 of its format. kiln has only the constants that name the VM. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/attach/attach.h"
#include "runtime/attach/commands.h"
#include "runtime/attach/presence.h"
#include "vm/events/text.h"
#include "vm/flags/flags.h"

#define FOLDER_PREFIX "/tmp/hsperfdata_"

typedef struct {
    uint8_t magic[4], is_little_endian, major_version, minor_version, is_complete;
    uint32_t used_bytes, overflow_bytes;
    int64_t modified_ticks;
    uint32_t first_entry, entry_count;
} Prologue;

typedef struct {
    uint32_t size_bytes, name_offset, element_count;
    uint8_t type, is_supported, units, variability;
    uint32_t data_offset;
} EntryHeader;
enum { UNITS_STRING = 5, VARIABILITY_CONSTANT = 1, ENTRY_ALIGNMENT = 8 };

static char *own_path;

static void add_string(Text *file, const char *name, const char *value)
{
    uint32_t name_bytes = (uint32_t)strlen(name) + 1, value_bytes = (uint32_t)strlen(value) + 1;
    uint32_t data_offset = sizeof(EntryHeader) + name_bytes;
    EntryHeader header = {ALIGN_UP(data_offset + value_bytes, ENTRY_ALIGNMENT),
                          sizeof header,
                          value_bytes,
                          'B',
                          true,
                          UNITS_STRING,
                          VARIABILITY_CONSTANT,
                          data_offset};
    text_add_bytes(file, (const char *)&header, sizeof header);
    text_add_bytes(file, name, name_bytes);
    text_add_bytes(file, value, value_bytes);
    text_add_bytes(file, (char[ENTRY_ALIGNMENT]){0}, header.size_bytes - data_offset - value_bytes);
}

static bool write_counters(int fd)
{
    SCOPED_ARENA(arena);
    SCOPED_TEXT(file);
    const char *const counters[][2] = {
        {"sun.rt.javaCommand", launch_property("sun.java.command")},
        {"java.rt.vmArgs", launch_arguments(&arena)},
        {"java.rt.vmFlags", ""},
        {"sun.rt.jvmCapabilities", flags.DisableAttachMechanism ? "0" : "1"},
        {"java.property.java.vm.name", "kiln for OpenJDK"},
        {"java.property.java.vm.version", KILN_VERSION},
    };
    Prologue prologue = {{0xca, 0xfe, 0xc0, 0xc0},         true, 2, 0, true, .first_entry = sizeof prologue,
                         .entry_count = COUNT_OF(counters)};
    text_add_bytes(&file, (const char *)&prologue, sizeof prologue);
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        add_string(&file, counters[i][0], counters[i][1]);
    ((Prologue *)file.chars)->used_bytes = (uint32_t)file.length;
    /* HotSpot maps only whole pages. */
    return ftruncate(fd, 0) == 0 && write(fd, file.chars, file.length) == (ssize_t)file.length &&
           ftruncate(fd, (off_t)ALIGN_UP(file.length, (size_t)getpagesize())) == 0;
}

static bool has_ended(int pid)
{
    return kill(pid, 0) != 0 && errno == ESRCH;
}

/* A VM holds a lock on its file, which speaks for one that shares /tmp but not our process ids. */
static void remove_files_of_killed_vms(DIR *folder)
{
    for (const struct dirent *entry; (entry = readdir(folder));) {
        char *end;
        int pid = (int)strtol(entry->d_name, &end, 10);
        if (*end || pid <= 0 || !has_ended(pid))
            continue;
        int fd = openat(dirfd(folder), entry->d_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (fd < 0)
            continue;
        if (flock(fd, LOCK_EX | LOCK_NB) == 0) {
            unlinkat(dirfd(folder), entry->d_name, 0);
            unlink(listener_address(pid).sun_path);
        }
        close(fd);
    }
}

/* Anyone can make a folder of that name in /tmp, so it counts only if no other user can write to it. */
static DIR *open_own_folder(const char *path)
{
    mkdir(path, 0755);
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (fd < 0)
        return NULL;
    if (fstat(fd, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH)))
        return fdopendir(fd);
    close(fd);
    return NULL;
}

static char *own_folder_path(Arena *arena)
{
    char buffer[4096];
    struct passwd entry, *user;
    getpwuid_r(geteuid(), &entry, buffer, sizeof buffer, &user);
    return user ? arena_printf(arena, FOLDER_PREFIX "%s", user->pw_name)
                : arena_printf(arena, FOLDER_PREFIX "%u", geteuid());
}

void perf_data_publish(void)
{
    SCOPED_ARENA(arena);
    const char *folder_path = own_folder_path(&arena), *name = arena_printf(&arena, "%d", getpid());
    DIR *folder = open_own_folder(folder_path);
    if (!folder)
        return;
    remove_files_of_killed_vms(folder);
    int fd = openat(dirfd(folder), name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600); /* stays open */
    closedir(folder);
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0) {
        own_path = strdup(arena_printf(&arena, "%s/%s", folder_path, name));
        if (write_counters(fd))
            return;
        perf_data_remove();
    }
    if (fd >= 0)
        close(fd);
}

void perf_data_remove(void)
{
    if (own_path)
        unlink(own_path);
    free(own_path);
    own_path = NULL;
}

static void *map_file(const char *path, size_t *size_bytes)
{
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    struct stat status;
    *size_bytes = fstat(fd, &status) == 0 && status.st_size <= INT32_MAX ? (size_t)status.st_size : 0;
    /* Private and writable, as Java cannot be kept from storing into the buffer. Until it does, the pages are live. */
    void *memory = mmap(NULL, *size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
    close(fd);
    return memory == MAP_FAILED ? NULL : memory;
}

void *perf_data_map(int pid, size_t *size_bytes)
{
    SCOPED_ARENA(arena);
    attach_announce(); /* a tool may ask for its own */
    glob_t paths;
    if (has_ended(pid) || glob(arena_printf(&arena, FOLDER_PREFIX "*/%d", pid), 0, NULL, &paths) != 0)
        return NULL;
    void *memory = NULL;
    for (size_t i = 0; !memory && i < paths.gl_pathc; i++)
        memory = map_file(paths.gl_pathv[i], size_bytes);
    globfree(&paths);
    return memory;
}
