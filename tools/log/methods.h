/* What a log says of each method. Jansson's objects serve as the tables. Names are ready to print, and the same in
 * every run: a hidden class goes by its stable name. */
#ifndef KILN_LOG_METHODS_H
#define KILN_LOG_METHODS_H
#include "tools/log/reader.h"

typedef struct {
    /* By name: {"tier": its highest, "compiles": how many by GCC, "deoptimizations": {place and reason: count},
     * "invalidations": {assumption: count},
     * "code": {osr_bci: the last compilation at the highest tier}}. */
    json_t *methods;
    /* By id: {"inlining": {call: {"inlined", "refused", "reason"}}, "allocations": {place: {"eliminated", "moved"}}}.
     * All but the reason are counts, as a method may be inlined in several places. */
    json_t *compilations;
    json_t *stable_classes;   /* by name */
    VEC(json_t *) call_chain; /* the callees that lead to the next inlining event */
} Methods;

Methods methods_new(void);
void methods_add_event(json_t *event, void *methods);

json_t *table_at(json_t *table, const char *key); /* makes an empty one if there is none */
void table_add(json_t *table, const char *key, int64_t amount);
/* The keys of both, sorted, and then NULL. Either table may be NULL. */
const char **table_keys(Arena *arena, json_t *a, json_t *b);
#endif
