/* Turns the operands of an exit back into objects, locks and interpreter frames. */
#include <string.h>

#include "jit/deopt/deopt.h"
#include "vm/exception/exception.h"
#include "vm/interp/frame.h"
#include "vm/thread/monitor.h"

typedef struct {
    const ExitTables *tables;
    const ExitInfo *exit;
    const Value *operands;
    Object **objects; /* on the native stack, which keeps them in place */
} Sources;

static Value value_of(const Sources *sources, const ValueInfo *info)
{
    switch (info->source) {
    case SOURCE_OPERAND: return sources->operands[info->index];
    case SOURCE_CONSTANT: return (Value){.bits = sources->tables->constants.items[info->index]};
    default: return (Value){.ref = sources->objects[info->index]};
    }
}

static Object *allocate(Thread *t, const Sources *sources, const ObjectInfo *info, const ValueInfo *fields)
{
    Class *c = FROM_LOW(Class, info->klass);
    if (!class_is_array(c))
        return object_new(t, c);
    int32_t length = 0;
    for (const ValueInfo *field = fields; field < fields + info->value_count; field++)
        if (field->place == offsetof(Array, length))
            length = value_of(sources, field).i;
    return (Object *)array_new(t, c, length);
}

/* All are made before any is filled, as they may refer to one another. */
static bool rebuild_objects(Thread *t, const Sources *sources, const ValueInfo *values)
{
    const ObjectInfo *infos = &sources->tables->objects.items[sources->exit->first_object];
    const ValueInfo *field = values;
    for (uint32_t i = 0; i < sources->exit->object_count; field += infos[i++].value_count)
        if (!(sources->objects[i] = allocate(t, sources, &infos[i], field)))
            return false;
    field = values;
    for (uint32_t i = 0; i < sources->exit->object_count; i++) {
        for (const ValueInfo *end = field + infos[i].value_count; field < end; field++)
            value_store((char *)sources->objects[i] + field->place, field->kind, value_of(sources, field));
        for (uint32_t depth = 0; depth < infos[i].lock_depth; depth++)
            monitor_enter(t, sources->objects[i]);
    }
    return true;
}

/* Follows the handlers that unlock and throw again, as those of synchronized methods and blocks do. */
static void release_locks(Thread *t, const Sources *sources, const RegisterCode *code, const FrameInfo *frame,
                          const ValueInfo *values)
{
    uint32_t index = frame->insn_index;
    for (const CatchRange *range = code->catches; range < code->catches + code->catch_count; range++) {
        uint32_t unlock = range->handler + (code->info[range->handler].op == RC_MOVE);
        if (!catch_covers(range, index) || code->info[unlock].op != RC_MONITOR_EXIT)
            continue;
        for (const ValueInfo *value = values; value < values + frame->value_count; value++)
            if (value->place == code->insns[unlock].a && value->source != SOURCE_OBJECT)
                monitor_exit(t, value_of(sources, value).ref);
        index = unlock + 1;
    }
}

bool rebuild_frames(Thread *t, const ExitTables *tables, const ExitInfo *exit, const Value *operands)
{
    Object *objects[exit->object_count + 1];
    Sources sources = {tables, exit, operands, objects};
    const FrameInfo *frames = &tables->frames.items[exit->first_frame];
    const CodePosition *positions = &tables->positions.items[exit->first_frame];
    const ValueInfo *values = &tables->values.items[exit->first_value];
    for (uint32_t i = 0; i < exit->frame_count; i++)
        values += frames[i].value_count;

    Object *exception = exception_take(t);
    bool has_objects = rebuild_objects(t, &sources, values);
    if (has_objects && exception)
        throw_object(t, exception);

    Anchor caller = t->stack.anchor;
    Value *top = stack_slot_top(&t->stack);
    for (uint32_t i = exit->frame_count; i-- > 0;) {
        Method *method = positions[i].method;
        values -= frames[i].value_count;
        if (!has_objects) {
            release_locks(t, &sources, method->code, &frames[i], values);
            continue;
        }
        Value *fp = top + FRAME_HEADER_SLOTS;
        *frame_header(fp) = (FrameHeader){caller.fp, LOW(caller.ip), LOW(method)};
        memset(fp, 0, method->frame_slots * sizeof *fp);
        for (const ValueInfo *value = values; value < values + frames[i].value_count; value++)
            fp[value->place] = value_of(&sources, value);
        caller = (Anchor){fp, &method->code->insns[frames[i].insn_index], NULL};
        top = fp + method->frame_slots;
    }
    t->resume = caller;
    return has_objects;
}
