/* Hashing the whole file would take as long as all the rest of the start-up, and make its untouched pages cost
 * something. So the writer leaves a seal beside it: the file's identity as the kernel keeps it, with the change time,
 * which any write moves and no program can set. A file that matches its seal is as it was written; any other is hashed
 * in full. */
#include "runtime/snapshot/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/boot/options.h"
#include "vm/flags/flags.h"
#include "vm/heap/image.h"
#include "vm/store/environment.h"

enum {
    LARGEST_PAGE_BYTES = 64 << 10,
    HASHED_PIECE_BYTES = 64 << 10,
    WRITTEN_PIECE_BYTES = 16 << 10, /* the page cache keeps a piece together, and a fault maps all of it */
    CLOCK_TICK_MICROS = 10000,      /* the longest of a kernel's, which times files by it */
    CHECKED_FROM = offsetof(SnapshotHeader, environment),
};
static const char MAGIC[16] = "kiln snapshot\n";

typedef struct {
    uint64_t device, inode, size_bytes;
    struct timespec modified, changed;
} Seal;

/* The linker's names for the bounds of a section. */
extern char variables_start[] __asm__("__start_kiln_snapshotted"), variables_end[] __asm__("__stop_kiln_snapshotted");

Region snapshot_variables(void)
{
    return (Region){variables_start, (size_t)(variables_end - variables_start)};
}

const char *snapshot_path(void)
{
    if (flags.SnapshotFile)
        return flags.SnapshotFile;
    return arena_printf(&options.arena, "%s/%s.snapshot", environment_vm_folder(),
                        heap_is_large() ? "boot-large-heap" : "boot");
}

static const char *seal_path(void)
{
    return arena_printf(&options.arena, "%s.seal", snapshot_path());
}

static Seal seal_of(const struct stat *status)
{
    return (Seal){status->st_dev, status->st_ino, (uint64_t)status->st_size, status->st_mtim, status->st_ctim};
}

/* Unlike the store, a snapshot takes the JDK's classes on trust, so the date of their file counts too. */
static Hash present_environment(void)
{
    struct stat image = {0};
    stat(arena_printf(&options.arena, "%s/lib/modules", options_java_home()), &image);
    return hash_extend(environment_hash(options_java_home()), &image.st_mtime, sizeof image.st_mtime);
}

static Hash checksum_of(int descriptor)
{
    SCOPED_ARENA(arena);
    char *piece = arena_alloc(&arena, HASHED_PIECE_BYTES);
    Hash hash = {0};
    off_t offset = CHECKED_FROM;
    for (ssize_t count; (count = pread(descriptor, piece, HASHED_PIECE_BYTES, offset)) > 0; offset += count)
        hash = hash_extend(hash, piece, (size_t)count);
    return hash;
}

static void require_written(bool is_written, const char *path)
{
    if (!is_written)
        exit_with_error("cannot write %s: %s", path, strerror(errno));
}

static void write_at(int descriptor, uint64_t offset, const void *from, size_t size_bytes)
{
    for (size_t done = 0; done < size_bytes;) {
        ssize_t count = pwrite(descriptor, (const char *)from + done, MIN(size_bytes - done, WRITTEN_PIECE_BYTES),
                               (off_t)(offset + done));
        require_written(count > 0, snapshot_path());
        done += (size_t)count;
    }
}

/* Always a new file, since a running VM may have mapped the old one. */
static int create(const char *path)
{
    unlink(path);
    int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    require_written(descriptor >= 0, path);
    return descriptor;
}

static void write_seal(int sealed)
{
    struct stat status;
    require_written(fstat(sealed, &status) == 0, snapshot_path());
    Seal seal = seal_of(&status);
    usleep(CLOCK_TICK_MICROS); /* see is_sealed */
    int descriptor = create(seal_path());
    write_at(descriptor, 0, &seal, sizeof seal);
    close(descriptor);
}

void snapshot_file_write(const Region sections[SECTION_COUNT])
{
    int descriptor = create(snapshot_path());
    SnapshotHeader header = {
        .environment = present_environment(), .heap_base = heap_base(), .size_bytes = LARGEST_PAGE_BYTES};
    for (Section section = 0; section < SECTION_COUNT; section++) {
        header.sections[section].offset = header.size_bytes;
        header.sections[section].size_bytes = sections[section].size_bytes;
        write_at(descriptor, header.size_bytes, sections[section].start, sections[section].size_bytes);
        header.size_bytes += ALIGN_UP(sections[section].size_bytes, LARGEST_PAGE_BYTES);
    }
    require_written(ftruncate(descriptor, (off_t)header.size_bytes) == 0, snapshot_path());
    write_at(descriptor, 0, &header, sizeof header);
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    header.checksum = checksum_of(descriptor);
    write_at(descriptor, 0, &header, sizeof header);
    require_written(fdatasync(descriptor) == 0, snapshot_path()); /* or the seal could outlive the contents */
    write_seal(descriptor);
    close(descriptor);
}

/* Whoever owns libjvm.so decides what this process runs in any case. */
static bool is_trusted_owner(uid_t owner)
{
    struct stat library;
    return owner == 0 || owner == geteuid() ||
           (stat(arena_printf(&options.arena, "%s/libjvm.so", environment_vm_folder()), &library) == 0 &&
            owner == library.st_uid);
}

/* NULL, or what is wrong with it. */
static const char *open_protected(const char *path, int *descriptor, struct stat *status)
{
    *descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (*descriptor < 0 || fstat(*descriptor, status) != 0)
        return strerror(errno);
    if (!S_ISREG(status->st_mode))
        return "it is not a file";
    return status->st_mode & (S_IWGRP | S_IWOTH) || !is_trusted_owner(status->st_uid) ? "others can write it" : NULL;
}

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec > b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec > b.tv_nsec);
}

/* A write in the same tick of the clock would leave the change time as it is, so only a later seal counts. */
static bool is_sealed(const struct stat *status)
{
    int descriptor;
    struct stat seal_status = {0};
    Seal written, present = seal_of(status);
    bool is_read = !open_protected(seal_path(), &descriptor, &seal_status) &&
                   read(descriptor, &written, sizeof written) == sizeof written;
    if (descriptor >= 0)
        close(descriptor);
    return is_read && memcmp(&written, &present, sizeof written) == 0 && is_later(seal_status.st_mtim, status->st_ctim);
}

static const char *content_problem(SnapshotFile *file, const struct stat *status)
{
    SnapshotHeader *header = &file->header;
    if (read(file->descriptor, header, sizeof *header) != sizeof *header ||
        memcmp(header->magic, MAGIC, sizeof MAGIC) != 0)
        return "it is not a boot snapshot";
    if (!hash_equal(header->environment, present_environment()))
        return "it is for another build of kiln, another JDK or another CPU";
    if (header->size_bytes != (uint64_t)status->st_size ||
        (!is_sealed(status) && !hash_equal(header->checksum, checksum_of(file->descriptor))))
        return "it is damaged";
    return header->heap_base == heap_base() ? NULL : "it is for a heap of another size";
}

const char *snapshot_file_open(SnapshotFile *file)
{
    struct stat status = {0};
    const char *problem = open_protected(snapshot_path(), &file->descriptor, &status);
    if (!problem)
        problem = content_problem(file, &status);
    if (problem && file->descriptor >= 0)
        close(file->descriptor);
    return problem;
}

void snapshot_file_read(const SnapshotFile *file, Section section, void *to)
{
    __auto_type place = file->header.sections[section];
    if (pread(file->descriptor, to, place.size_bytes, (off_t)place.offset) != (ssize_t)place.size_bytes)
        exit_with_error("cannot read %s; -Xshare:off does without it", snapshot_path());
}

void snapshot_file_map(const SnapshotFile *file, Section section, uintptr_t address)
{
    __auto_type place = file->header.sections[section];
    if (mmap((void *)address, place.size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE,
             file->descriptor, (off_t)place.offset) == MAP_FAILED)
        exit_with_error("cannot map %s: %s; -Xshare:off does without it", snapshot_path(), strerror(errno));
}
