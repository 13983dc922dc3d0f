/* GC.class_histogram, in HotSpot's columns. */
#include <stdlib.h>

#include "runtime/attach/commands.h"
#include "vm/events/text.h"
#include "vm/heap/collector.h"
#include "vm/link/module.h"
#include "vm/thread/safepoint.h"

enum { BUCKETS = 1 << 14 };

typedef struct Tally {
    const Class *counted;
    uint64_t objects, bytes;
    struct Tally *next;
} Tally;

typedef struct {
    Invocation *call;
    Tally **buckets;
    VEC(Tally *) tallies;
} Histogram;

static void count_object(Object *object, void *context)
{
    Histogram *histogram = context;
    Tally **link = &histogram->buckets[object->klass / 8 % BUCKETS];
    while (*link && (*link)->counted != object_class(object))
        link = &(*link)->next;
    if (!*link) {
        *link = ARENA_NEW(histogram->call->arena, Tally, 1);
        (*link)->counted = object_class(object);
        VEC_PUSH(histogram->call->arena, histogram->tallies, *link);
    }
    (*link)->objects++;
    (*link)->bytes += object_size_bytes(object);
}

static int most_bytes_first(const void *a, const void *b)
{
    uint64_t left = (*(Tally *const *)a)->bytes, right = (*(Tally *const *)b)->bytes;
    return (left < right) - (left > right);
}

static const char *label_of(Arena *arena, const Class *c)
{
    const char *name = class_external_name(arena, c);
    const Module *module = c->module;
    if (module && module->name)
        name = arena_printf(arena, "%s (%s%s%s)", name, module->name->text, module->version ? "@" : "",
                            module->version ? module->version->text : "");
    return escaped(arena, name, SYNTAX_LINE);
}

static void print_histogram(UNUSED Thread *t, void *argument)
{
    Invocation *call = argument;
    Histogram histogram = {call, ARENA_NEW(call->arena, Tally *, BUCKETS), {0}};
    heap_visit_objects(count_object, &histogram);
    qsort(histogram.tallies.items, histogram.tallies.count, sizeof(Tally *), most_bytes_first);

    fputs(" num     #instances         #bytes  class name (module)\n"
          "-------------------------------------------------------\n",
          call->out);
    Tally total = {0};
    for (uint32_t i = 0; i < histogram.tallies.count; i++) {
        const Tally *tally = histogram.tallies.items[i];
        fprintf(call->out, "%4u: %13lu %14lu  %s\n", i + 1, tally->objects, tally->bytes,
                label_of(call->arena, tally->counted));
        total.objects += tally->objects;
        total.bytes += tally->bytes;
    }
    fprintf(call->out, "Total %13lu %14lu\n", total.objects, total.bytes);
}

bool command_histogram(Invocation *call)
{
    if (!option_is_on(call, "-all"))
        collector_run(call->t, (Collection){.effort = COLLECT_FULL, .cause = "Heap Inspection Initiated GC"});
    safepoint_stop_world(call->t, print_histogram, call);
    return true;
}
