/* Every -XX flag, as a row in the file of its topic. A flag has HotSpot's name where it has HotSpot's meaning.
 *
 * A row is X(type, name, default, least, most, description). The types are BOOL; INT; SIZE, in bytes with an optional
 * k, m or g; DOUBLE; and STRING. The range is for numbers. */
#ifndef KILN_FLAG_TABLE_H
#define KILN_FLAG_TABLE_H
#include <stdint.h>

#include "vm/flags/topics/disk_cache.h"
#include "vm/flags/topics/logs.h"
#include "vm/flags/topics/memory.h"
#include "vm/flags/topics/optimizer.h"
#include "vm/flags/topics/options.h"
#include "vm/flags/topics/plugins.h"
#include "vm/flags/topics/profilers.h"
#include "vm/flags/topics/replay.h"
#include "vm/flags/topics/runtime.h"
#include "vm/flags/topics/snapshot.h"
#include "vm/flags/topics/stress.h"
#include "vm/flags/topics/tiers.h"

/* clang-format off */
#define FOR_EACH_FLAG_TOPIC(TOPIC, X) \
    TOPIC(FOR_EACH_MEMORY_FLAG, "Memory and the machine", X) \
    TOPIC(FOR_EACH_RUNTIME_FLAG, "Classes, threads and reflection", X) \
    TOPIC(FOR_EACH_TIERS_FLAG, "Tiers", X) \
    TOPIC(FOR_EACH_OPTIMIZER_FLAG, "The optimizer", X) \
    TOPIC(FOR_EACH_SNAPSHOT_FLAG, "The boot snapshot", X) \
    TOPIC(FOR_EACH_DISK_CACHE_FLAG, "The disk cache", X) \
    TOPIC(FOR_EACH_LOGS_FLAG, "Logs", X) \
    TOPIC(FOR_EACH_PROFILERS_FLAG, "Profilers", X) \
    TOPIC(FOR_EACH_PLUGINS_FLAG, "Plug-ins and the Java API", X) \
    TOPIC(FOR_EACH_REPLAY_FLAG, "Replay", X) \
    TOPIC(FOR_EACH_STRESS_FLAG, "Stress", X) \
    TOPIC(FOR_EACH_OPTIONS_FLAG, "The options themselves", X)
/* clang-format on */

#define AS_ROWS_ALONE(flags_of, title, X) flags_of(X)
#define FOR_EACH_FLAG(X) FOR_EACH_FLAG_TOPIC(AS_ROWS_ALONE, X)
#endif
