/* The commands of kiln-log. Each returns the exit status, which is as diff(1)'s. */
#ifndef KILN_LOG_COMMANDS_H
#define KILN_LOG_COMMANDS_H

enum { STATUS_SAME, STATUS_DIFFERENT, STATUS_TROUBLE };

/* `filter` is a part of the names of the methods that count. */
int summary_command(const char *log, const char *filter);
int diff_command(const char *before, const char *after, const char *filter);
int trace_command(const char *log, const char *destination); /* NULL for stdout */
int schema_command(void);
#endif
