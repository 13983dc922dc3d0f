/* -XX:+LogCompilation: the part of HotSpot's XML log that JITWatch and JMH read.
 *
 * JITWatch goes by lines, not by XML: each tag has a line of its own, attributes have single quotes, and a compiler is
 * c1 or c2. HotSpot appends the tasks at exit; here each is written when it ends, so a log that is cut short has them.
 */
#ifndef KILN_XML_LOG_H
#define KILN_XML_LOG_H
#include "jit/inspect/loaded.h"

static inline const char *compiler_name(int tier)
{
    return tier == 4 ? "c2" : "c1";
}

void xml_log_init(void);
void xml_log_prepare(const Loaded *loaded);
void xml_log_add_listing(char *lines); /* from a sink; spoils them */
#endif
