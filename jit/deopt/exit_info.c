#include "jit/deopt/exit_info.h"

#include <stdlib.h>

#include "vm/heap/heap.h"
#include "vm/link/loader.h"

void exit_tables_keep(ExitTables *tables, Object *object)
{
    object_pin(object);
    VEC_PUSH(NULL, tables->roots, object);
}

void exit_tables_keep_class(ExitTables *tables, const Class *c)
{
    if (!(c->flags & CLASS_UNLOADABLE))
        return;
    VEC_EACH(root, tables->roots)
        if (*root == c->keeper->object)
            return;
    exit_tables_keep(tables, c->keeper->object);
}

void exit_tables_free(ExitTables *tables)
{
    void *arrays[] = {tables->exits.items,   tables->guards.items, tables->frames.items,    tables->positions.items,
                      tables->objects.items, tables->values.items, tables->constants.items, tables->roots.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}
