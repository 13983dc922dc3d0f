/* Finds the intrinsic for a method among the tables of all topics. */
#include "jit/build/intrinsics/intrinsic.h"
#include "vm/interp/routine.h"
#include "vm/link/loader.h"

#define AS_TABLE(topic) topic##_intrinsics,
static const Intrinsic *const tables[] = {FOR_EACH_INTRINSIC_TOPIC(AS_TABLE)};

static bool matches(const Symbol *symbol, const char *text)
{
    return !text || (symbol->text[0] == text[0] && symbol_is(symbol, text));
}

/* A row with a name comes before one for any method of the class. */
static const Intrinsic *find_intrinsic(const Method *method)
{
    const Intrinsic *for_class = NULL;
    for (size_t i = 0; i < COUNT_OF(tables) && method->owner->loader == boot_loader; i++)
        for (const Intrinsic *row = tables[i]; row->class_name; row++)
            if (matches(method->name, row->name) && matches(method->owner->name, row->class_name) &&
                matches(method->descriptor, row->descriptor)) {
                if (row->name)
                    return row;
                for_class = row;
            }
    return for_class;
}

bool has_intrinsic(const Method *method)
{
    return find_intrinsic(method) || routine_find(method);
}

bool build_intrinsic(Builder *b, Method *method, Node **args, Node **result)
{
    const Intrinsic *intrinsic = find_intrinsic(method);
    Site site = {b, method, args, ir_type_of(method->result_kind), intrinsic ? intrinsic->detail : 0, NULL};
    bool is_built = (intrinsic && intrinsic->build(&site)) || call_routine(&site);
    *result = site.result;
    return is_built;
}
