#include "jit/backend/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define PREFIX "kiln-worker-"

static int own_lock = -1;

static const char *parent_folder(void)
{
    const char *parent = getenv("TMPDIR");
    return parent && access(parent, W_OK | X_OK) == 0 ? parent : P_tmpdir;
}

static void mask_ending_signals(int how)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGHUP);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(how, &signals, NULL);
}

/* A descriptor that holds the lock, or -1 if another process does. */
static int lock_folder(const char *folder)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return lock;
    close(lock);
    return -1;
}

bool scratch_create(char folder[PATH_MAX])
{
    snprintf(folder, PATH_MAX, "%s/" PREFIX "%d-XXXXXX", parent_folder(), getpid());
    signal(SIGXFSZ, SIG_IGN);
    mask_ending_signals(SIG_BLOCK);
    if (!mkdtemp(folder)) {
        mask_ending_signals(SIG_UNBLOCK);
        return false;
    }
    own_lock = lock_folder(folder);
    return true;
}

static int remove_own_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)position;
    if (type != FTW_NS && status->st_uid == geteuid())
        remove(path);
    return 0;
}

static void remove_folder(const char *folder, int lock)
{
    enum { OPEN_FOLDERS = 4 };
    nftw(folder, remove_own_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    if (lock >= 0)
        close(lock);
}

void scratch_remove(const char *folder)
{
    remove_folder(folder, own_lock);
    mask_ending_signals(SIG_UNBLOCK);
}

bool scratch_has_room(const char *folder)
{
    enum { USUAL_BYTES = 1 << 20 };
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s/room", folder);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    int error = posix_fallocate(file, 0, USUAL_BYTES);
    close(file);
    errno = error;
    return !error;
}

/* The lock speaks for a worker that shares the folder but not our process ids, and the id for one that is about to take
 * its lock. */
static void remove_if_abandoned(const char *folder, pid_t worker, pid_t killed)
{
    struct stat status;
    if (lstat(folder, &status) != 0 || status.st_uid != geteuid() || (worker != killed && kill(worker, 0) == 0))
        return;
    int lock = lock_folder(folder);
    if (lock >= 0 || worker == killed)
        remove_folder(folder, lock);
}

void scratch_remove_leftovers(pid_t killed)
{
    const char *parent = parent_folder();
    DIR *entries = opendir(parent);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (fnmatch(PREFIX "[1-9]*-??????", entry->d_name, 0) != 0)
            continue;
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/%s", parent, entry->d_name);
        remove_if_abandoned(folder, (pid_t)strtol(entry->d_name + strlen(PREFIX), NULL, 10), killed);
    }
    closedir(entries);
}
