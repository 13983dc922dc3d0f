/* kiln-aot: the command line. */
#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/aot/aot.h"
#include "vm/store/place.h"

static const char usage[] =
    "Usage: kiln-aot compile [OPTION...] [VM_FLAG...] JAR_OR_FOLDER...\n"
    "       kiln-aot train [OPTION...] [--] JAVA_ARGUMENT...\n"
    "       kiln-aot list [--summary] [CACHE]\n"
    "       kiln-aot verify [CACHE]\n"
    "       kiln-aot clear [CACHE]\n"
    "\n"
    "Fills and inspects kiln's caches of classes, profiles and machine code.\n"
    "\n"
    "  compile   verify every class, and compile the methods that gain without a profile; runs none of them\n"
    "  train     run a program as `kiln` would, then finish the compiles that it asked for (tiers 3 and 4)\n"
    "  list      print the entries, and their totals\n"
    "  verify    check every checksum, and that kiln would use the cache\n"
    "  clear     delete the cache\n"
    "\n"
    "A CACHE is a folder or a file. The default is the folder that kiln uses by itself: $KILN_CACHE_DIR, else\n"
    "$XDG_CACHE_HOME/kiln, else ~/.cache/kiln.\n"
    "\n"
    "  -o, --output FILE        make a new cache file, for `kiln -XX:AOTCache=FILE`\n"
    "      --cache CACHE        add to this cache; one that does not exist becomes a folder\n"
    "  -cp, --class-path PATH   for compile: libraries that the jars need, which are not compiled themselves\n"
    "  -q, --quiet              print no progress bar and no totals\n"
    "      --summary            for list: print only the totals\n"
    "  -h, --help, --version\n"
    "\n"
    "Code is used only under the -XX flags that it was compiled with, so give the same ones here and to kiln.\n"
    "\n"
    "  kiln-aot compile app.jar lib/*.jar && kiln -jar app.jar\n"
    "  kiln-aot train -o app.aot -jar app.jar sample.txt && kiln -XX:AOTCache=app.aot -jar app.jar input.txt\n"
    "\n"
    "The exit status is 0 on success, 1 on failure, 2 for a wrong command line; for train, that of the program.\n";

typedef struct {
    const char *name;
    int (*run)(Invocation *invocation);
    bool fills;
} Command;

static const Command commands[] = {
    {"compile", command_compile, true}, {"train", command_train, true},  {"list", command_list, false},
    {"verify", command_verify, false},  {"clear", command_clear, false},
};

Arena arena;

#define COMPLAIN(format)                     \
    do {                                     \
        va_list arguments;                   \
        va_start(arguments, format);         \
        fflush(stdout);                      \
        fputs("kiln-aot: ", stderr);         \
        vfprintf(stderr, format, arguments); \
        fputc('\n', stderr);                 \
        va_end(arguments);                   \
    } while (0)

void fail(const char *format, ...)
{
    COMPLAIN(format);
    exit(1);
}

void misused(const char *format, ...)
{
    COMPLAIN(format);
    fputs("See kiln-aot --help.\n", stderr);
    exit(2);
}

const char *find_java_home(void)
{
    char *self = realpath("/proc/self/exe", NULL);
    const char *folder = self ? dirname(self) : ".";
    /* The command `kiln` is a link to HOME/bin/java. In a build, this program lies in tools/aot below it. */
    const char *installed = arena_printf(&arena, "%s/kiln", folder);
    char *java =
        realpath(access(installed, F_OK) == 0 ? installed : arena_printf(&arena, "%s/../../kiln", folder), NULL);
    if (!java)
        fail("cannot find kiln beside kiln-aot, as %s", installed);
    const char *home = arena_printf(&arena, "%s", dirname(dirname(java)));
    free(java);
    free(self);
    return home;
}

static Cache cache_in_folder(const char *folder)
{
    return (Cache){arena_printf(&arena, "%s/" CACHE_FILE_NAME, folder), folder};
}

static Cache choose_cache(const char *name, const Command *command)
{
    if (!name) {
        const char *folder = place_cache_folder(&arena);
        if (!folder)
            fail("there is no default cache, as HOME is not a folder of this user's; set KILN_CACHE_DIR");
        return cache_in_folder(folder);
    }
    struct stat status;
    bool exists = stat(name, &status) == 0;
    if (!exists && !command->fills)
        fail("%s: %s", name, strerror(errno));
    const char *path = place_absolute(&arena, name);
    return !exists || S_ISDIR(status.st_mode) ? cache_in_folder(path) : (Cache){.path = path};
}

/* Takes "NAME VALUE" and "NAME=VALUE", and moves past the value. */
static bool take_value(char ***next, const char *name, const char **value)
{
    size_t length = strlen(name);
    if (strncmp(**next, name, length) != 0 || ((**next)[length] && (**next)[length] != '='))
        return false;
    *value = (**next)[length] ? **next + length + 1 : *++*next;
    if (!*value || !**value)
        misused("%s needs a value", name);
    return true;
}

static bool is_either(const char *word, const char *short_form, const char *long_form)
{
    return strcmp(word, short_form) == 0 || strcmp(word, long_form) == 0;
}

static void answer_question(const char *word)
{
    if (is_either(word, "-h", "--help"))
        exit(fputs(usage, stdout) < 0);
    if (is_either(word, "-version", "--version"))
        exit(puts("kiln-aot " KILN_VERSION) < 0);
}

static bool is_vm_option(const char *word)
{
    static const char *const starts[] = {"-X", "-D", "-ea", "-da", "--enable-preview", "--add-", "--module-path="};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(word, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static Invocation parse(const Command *command, char **next)
{
    Invocation invocation = {0};
    const char *output = NULL, *cache = NULL;
    bool compiles = command->run == command_compile, trains = command->run == command_train;
    for (; *next && strcmp(*next, "--") != 0; next++) {
        answer_question(*next);
        if (take_value(&next, "--cache", &cache) ||
            (command->fills && (take_value(&next, "-o", &output) || take_value(&next, "--output", &output))))
            continue;
        const char **path = &invocation.class_path;
        if (compiles && (take_value(&next, "-cp", path) || take_value(&next, "-classpath", path) ||
                         take_value(&next, "--class-path", path)))
            continue;
        if (is_either(*next, "-q", "--quiet"))
            invocation.is_quiet = true;
        else if (command->run == command_list && strcmp(*next, "--summary") == 0)
            invocation.only_summary = true;
        else if (trains)
            break; /* the rest is the program's */
        else if (compiles && is_vm_option(*next))
            VEC_PUSH(&arena, invocation.vm_options, *next);
        else if (**next == '-')
            misused("%s does not take the option %s", command->name, *next);
        else
            VEC_PUSH(&arena, invocation.operands, *next);
    }
    for (next += *next && strcmp(*next, "--") == 0; *next; next++)
        VEC_PUSH(&arena, invocation.operands, *next);

    if (output && cache)
        misused("--output makes a new cache and --cache adds to one; give only one of them");
    if (!command->fills && invocation.operands.count + (cache != NULL) > 1)
        misused("%s takes one cache", command->name);
    if (!command->fills && invocation.operands.count)
        cache = invocation.operands.items[0];
    invocation.replaces_cache = output != NULL;
    invocation.cache = output ? (Cache){.path = place_absolute(&arena, output)} : choose_cache(cache, command);
    return invocation;
}

int main(int count, char **words)
{
    if (count < 2) {
        fputs(usage, stderr);
        return 2;
    }
    answer_question(strcmp(words[1], "help") == 0 ? "--help" : words[1]);
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++) {
        if (strcmp(words[1], command->name) != 0)
            continue;
        Invocation invocation = parse(command, words + 2);
        int status = command->run(&invocation);
        if (fflush(stdout) != 0)
            fail("cannot write the output: %s", strerror(errno));
        return status;
    }
    misused("%s is not a command; the first word is compile, train, list, verify or clear", words[1]);
}
