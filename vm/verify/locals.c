/* The local variables of the current frame. The checker knows how many of them are still those of the last stack map,
 * so that comparing with another map, or going on from one, costs only the part that the two do not share. */
#include <sys/param.h>

#include "vm/verify/checker.h"

static void change(Checker *k, uint32_t index, Type type)
{
    k->locals_version += k->frame.locals[index] != type;
    k->frame.locals[index] = type;
}

void local_set(Checker *k, uint32_t index, Type type)
{
    change(k, index, type);
    k->frame.local_count = MAX(k->frame.local_count, index + 1);
    k->unchanged_count = MIN(k->unchanged_count, index);
}

void locals_replace(Checker *k, Type old, Type new)
{
    for (uint32_t i = 0; i < k->frame.local_count; i++)
        if (k->frame.locals[i] == old)
            local_set(k, i, new);
}

/* Returns how many of the map's locals the frame is known to have, and puts the others in `expanded`. */
static uint32_t expand_difference(Checker *k, const StackMap *map)
{
    const MapLocal *local = map->last_local;
    for (; local && (local->index >= k->unchanged_count || k->map_locals[local->index] != local);
         local = local->previous)
        k->expanded[local->index] = local;
    return map_local_count(local);
}

void locals_continue_from(Checker *k, const StackMap *map)
{
    uint32_t count = map_local_count(map->last_local);
    for (uint32_t i = expand_difference(k, map); i < count; i++) {
        k->map_locals[i] = k->expanded[i];
        change(k, i, k->expanded[i]->type);
    }
    for (uint32_t i = count; i < k->frame.local_count; i++)
        change(k, i, TYPE_TOP);
    k->frame.local_count = k->unchanged_count = count;
}

bool locals_are_assignable(Checker *k, StackMap *map)
{
    if (map->suited_version == k->locals_version)
        return true;
    for (uint32_t i = expand_difference(k, map); i < map_local_count(map->last_local); i++)
        if (!type_is_assignable(k, k->frame.locals[i], k->expanded[i]->type))
            return false;
    map->suited_version = k->locals_version;
    return true;
}
