/* -XX:EventLog: every event as a line of JSON. docs/events.md has the schema. */
#ifndef KILN_JSON_LOG_H
#define KILN_JSON_LOG_H
#include <stdint.h>

void json_log_subscribe(int64_t start_nanos); /* the monotonic clock at the events' time 0 */
#endif
