/* The settings of an experiment: one table for the file, the command line and the help text.
 *
 * An experiment is a JSON object of settings, with arrays "vms" and "benchmarks" of more such objects. */
#ifndef KILN_WARMUP_SETTINGS_H
#define KILN_WARMUP_SETTINGS_H
#include "tools/warmup/base/base.h"

typedef enum { IN_EXPERIMENT = 1, IN_VM = 2, IN_BENCHMARK = 4 } Scope;

/* Where a value was written, for messages, and the folder that its paths start from. */
typedef struct {
    const char *where, *folder;
} Source;

typedef struct {
    const char *name, *aliases; /* the aliases are simplified, each with a space before and after */
    Scope scopes;
    bool is_list; /* its parser gives an array, and several values add up */
    json_t *(*parse)(const char *text, Source source);
    const char *example, *help;
} Setting;

const Setting *setting_find(const char *name, Scope scopes); /* in any case and with any punctuation; or NULL */
void setting_apply(const Setting *setting, json_t *object, const char *text, Source source);
char *settings_names(Scope scope);
void settings_print_help(void);
json_t *words_parse(const char *text, Source source); /* split as a shell would, with nothing expanded */

/* "kiln", "hotspot", "PATH" or "NAME=PATH", and then flags. */
json_t *vm_from_text(const char *text, Source source);

json_t *experiment_file_read(const char *path);
#endif
