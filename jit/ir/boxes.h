/* Boxes and their caches. A cache is the array of a class such as Integer.IntegerCache: the boxes of consecutive
 * values. */
#ifndef KILN_BOXES_H
#define KILN_BOXES_H
#include "jit/ir/ir.h"
#include "vm/heap/object.h"

Field *box_value_field(const Class *box_class);
/* The cache's box for this value, or NULL. */
Object *box_find_cached(const Array *cache, Value value);

typedef struct {
    Node *is_cached, *index;
} CacheLookup;
/* `cache` is a constant. New nodes go before `position`, unless that is NULL. */
CacheLookup box_emit_lookup(Graph *graph, Node *position, Node *cache, Node *value);
#endif
