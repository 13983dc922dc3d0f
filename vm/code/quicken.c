#include "vm/code/quicken.h"

#include "vm/base/metadata.h"
#include "vm/code/profile.h"
#include "vm/interp/low.h"

pthread_mutex_t quicken_lock = PTHREAD_MUTEX_INITIALIZER;

enum { TABLE_BITS = 11 };
static struct {
    uint32_t key;
    Low handler;
} table[1 << TABLE_BITS];

static uint32_t place_of(uint32_t key)
{
    uint32_t place = key * 0x9e3779b1U >> (32 - TABLE_BITS);
    while (table[place].handler && table[place].key != key)
        place = (place + 1) % COUNT_OF(table);
    return place;
}

void handlers_init(void)
{
    size_t count;
    const HandlerEntry *entries = low_handlers(&count);
    for (const HandlerEntry *entry = entries; entry < entries + count; entry++) {
        uint32_t place = place_of(entry->key);
        table[place].key = entry->key;
        table[place].handler = LOW(entry->handler);
    }
}

Low handler_for(RegisterOp op, Kind kind, uint32_t variant, bool is_profiling)
{
    if (variant == VARIANT_UNRESOLVED)
        return LOW(op_slow_resolve);
    Low handler = table[place_of(HANDLER_KEY(op, kind, variant, is_profiling))].handler;
    if (!handler)
        handler = table[place_of(HANDLER_KEY(op, KIND_NONE, variant, is_profiling))].handler;
    if (!handler && is_profiling)
        return handler_for(op, kind, variant, false);
    return handler ? handler : LOW(op_slow_path);
}

void profile_start(Method *method)
{
    RegisterCode *code = method->code;
    pthread_mutex_lock(&quicken_lock);
    if (!profile_exists(method)) {
        ProfileCell *cells = METADATA_NEW(ProfileCell, code->insn_count);
        for (uint32_t i = 0; i < code->insn_count; i++)
            if (code->info[i].op == RC_SWITCH)
                cells[i].switch_counts = LOW(METADATA_NEW(uint32_t, insn_edge_count(code, i)));
        __atomic_store_n(&method->profile_offset, (int32_t)((char *)cells - (char *)code->insns), __ATOMIC_RELEASE);
        for (uint32_t i = 0; i < code->insn_count; i++) {
            const InsnInfo *info = &code->info[i];
            if (insn_has(code, i, RC_PROFILED))
                __atomic_store_n(&code->insns[i].handler, handler_for(info->op, info->kind, info->variant, true),
                                 __ATOMIC_RELEASE);
        }
    }
    pthread_mutex_unlock(&quicken_lock);
}
