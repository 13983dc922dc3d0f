#include "vm/interp/vm_native.h"

#include "vm/interp/low.h"
#include "vm/link/loader.h"

enum { MAX_VM_NATIVES = 1024, BUCKETS = 1024 };

/* Numbers start at 1. Entries are chained by the hash of their name, as each method is looked up at its first call. */
static VmNative *functions[MAX_VM_NATIVES];
static const VmNativeEntry *entries[MAX_VM_NATIVES];
static uint16_t next_in_bucket[MAX_VM_NATIVES], first_in_bucket[BUCKETS], last_number;

static uint16_t *bucket_of(const char *name)
{
    uint32_t hash = 0;
    while (*name)
        hash = hash * 31 + (uint8_t)*name++;
    return &first_in_bucket[hash % BUCKETS];
}

void vm_native_register(const VmNativeEntry *table, size_t count)
{
    low_runtime.vm_natives = functions;
    for (const VmNativeEntry *entry = table; entry < table + count; entry++) {
        last_number++;
        CHECK(last_number < MAX_VM_NATIVES);
        entries[last_number] = entry;
        functions[last_number] = entry->function;
        next_in_bucket[last_number] = *bucket_of(entry->name);
        *bucket_of(entry->name) = last_number;
    }
}

uint32_t vm_native_find(const Method *method)
{
    if (method->owner->loader != boot_loader)
        return 0;
    for (uint32_t number = *bucket_of(method->name->text); number; number = next_in_bucket[number]) {
        const VmNativeEntry *entry = entries[number];
        if (symbol_is(method->name, entry->name) && symbol_is(method->owner->name, entry->class_name) &&
            (!entry->descriptor || symbol_is(method->descriptor, entry->descriptor)))
            return number;
    }
    return 0;
}

VmNative *vm_native_at(uint32_t number)
{
    return functions[number];
}
