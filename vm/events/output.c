#include "vm/events/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "vm/events/text.h"

static void add_time(Text *path)
{
    char stamp[32];
    struct tm now;
    strftime(stamp, sizeof stamp, "%F_%H-%M-%S", localtime_r(&(time_t){time(NULL)}, &now));
    text_add(path, stamp);
}

static Text expand(const char *name)
{
    Text path = {0};
    text_add(&path, "");
    for (; *name; name++) {
        if (name[0] != '%' || !name[1] || !strchr("pt%", name[1]))
            text_add_bytes(&path, name, 1);
        else if (*++name == 'p')
            text_add_integer(&path, getpid());
        else if (*name == 't')
            add_time(&path);
        else
            text_add(&path, "%");
    }
    return path;
}

/* A forked VM inherits its parent's flags, and must not empty the file that the parent is writing. */
static FILE *open_alone(const char *flag, Text *path)
{
    int fd = open(path->chars, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return NULL;
    if (!S_ISREG(status.st_mode) || strncmp(path->chars, "/dev/", strlen("/dev/")) == 0)
        return fdopen(fd, "a");
    if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return ftruncate(fd, 0) == 0 ? fdopen(fd, "a") : NULL;
    close(fd);
    warn_user("-XX:%s: '%s' is being written already, so this goes to '%s.%d'", flag, path->chars, path->chars,
              getpid());
    text_printf(path, ".%d", getpid());
    return open_alone(flag, path);
}

Output *output_open(const char *flag, const char *name)
{
    Text path = expand(name);
    FILE *stream = strcmp(name, "stdout") == 0   ? stdout
                   : strcmp(name, "stderr") == 0 ? stderr
                                                 : open_alone(flag, &path);
    if (!stream)
        exit_with_error("-XX:%s: cannot open the log file '%s': %s", flag, path.chars, strerror(errno));
    Output *output = checked_calloc(1, sizeof *output);
    *output = (Output){stream, flag, path.chars, false};
    return output;
}

bool output_flush(Output *output)
{
    if (fflush(output->stream) == 0 && !ferror(output->stream))
        return !output->has_failed;
    /* A closed pipe is how `head` says that it has seen enough. */
    if (!atomic_exchange(&output->has_failed, true) && errno != EPIPE)
        warn_user("-XX:%s: cannot write to '%s': %s; the program goes on, but that file is incomplete", output->flag,
                  output->path, strerror(errno));
    return false;
}
