/* A log of many lines, which go out whole, in batches, and at most 10 ms late. So a kill loses little, and leaves a
 * file that ends with a line. */
#ifndef KILN_LINE_LOG_H
#define KILN_LINE_LOG_H
#include "vm/events/text.h"

typedef struct LineLog LineLog;

LineLog *line_log_open(const char *flag, const char *name); /* as output_open */
void line_log_add(LineLog *log, Text *lines);               /* and empties them */
void line_log_flush(LineLog *log);
void line_log_close(LineLog *log); /* later lines are dropped */

/* Writes what it can of all logs, when the VM ends at once. A signal handler may call it. */
void line_logs_rescue(void);
#endif
