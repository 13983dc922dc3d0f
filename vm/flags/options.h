/* Turns command-line options into flags. Nothing here is thread-safe: it all runs before the VM starts. */
#ifndef KILN_OPTIONS_H
#define KILN_OPTIONS_H

typedef enum {
    OPTION_TAKEN,
    OPTION_UNKNOWN, /* not an option that sets a flag; nothing has been printed */
    OPTION_INVALID, /* stderr says why, and what would be valid */
} OptionResult;

/* Takes every -XX: option, and the shorthands such as -Xmx and -Xint. Keeps no pointer into `option`. */
OptionResult flags_parse_option(const char *option);
/* Says on stderr that nobody knows this option, and names the nearest one that the VM takes. */
void flags_report_unknown(const char *option);
/* After the last option: settles the flags that depend on others, or exits if they contradict one another. */
void flags_finish(void);
#endif
