#include "jit/backend/scratch.h"

#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void name_folder(char path[PATH_MAX], pid_t worker, const char *suffix)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || access(parent, W_OK | X_OK) != 0)
        parent = P_tmpdir;
    snprintf(path, PATH_MAX, "%s/kiln-worker-%d-%s", parent, worker, suffix);
}

bool scratch_create(char folder[PATH_MAX])
{
    name_folder(folder, getpid(), "XXXXXX");
    return mkdtemp(folder) != NULL;
}

static int remove_own_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)position;
    if (type != FTW_NS && status->st_uid == geteuid())
        remove(path);
    return 0;
}

void scratch_remove(const char *folder)
{
    enum { OPEN_FOLDERS = 4 };
    nftw(folder, remove_own_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void scratch_remove_leftovers(pid_t worker)
{
    char pattern[PATH_MAX];
    name_folder(pattern, worker, "??????");
    glob_t found;
    if (glob(pattern, GLOB_NOSORT, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        scratch_remove(found.gl_pathv[i]);
    globfree(&found);
}
