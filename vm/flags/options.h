/* Turns command-line options into flags. Nothing here is thread-safe: it all runs before the VM starts. */
#ifndef KILN_OPTIONS_H
#define KILN_OPTIONS_H
#include <string.h>

#include "vm/base/arena.h"

typedef enum {
    OPTION_TAKEN,
    OPTION_UNKNOWN, /* nothing has been printed */
    OPTION_INVALID, /* stderr says why, and what would be valid */
} OptionResult;

/* Takes the -XX: options, -Xlog, and the shorthands such as -Xmx and -Xint. Keeps no pointer into `option`. */
OptionResult flags_parse_option(const char *option);
OptionResult flags_parse_log_option(const char *option);
/* Takes the options of vm/flags/hotspot_table.h. Comes first, as some are settings that a flag of kiln's cannot have.
 */
OptionResult flags_answer_hotspot_option(const char *option);
/* Says on stderr that nobody knows this option, and names the nearest one that the VM takes. */
void flags_report_unknown(const char *option);
/* After the last option: settles the flags that depend on others, or exits if they contradict one another. */
void flags_finish(void);
void flags_forget(void); /* as if no option had been given */

/* The values of -XX:JitPlugin, in order. */
typedef VEC(const char *) PluginSettings;
extern PluginSettings plugin_settings;

/* What follows the prefix, or NULL if the text does not start with it. */
static inline const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}
#endif
