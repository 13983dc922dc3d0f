#include "jit/cache/code_cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "jit/cache/call_sites.h"
#include "jit/cache/code_space.h"
#include "jit/cache/exit_table.h"
#include "vm/flags/flags.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(MachineCode *) *owners; /* one for each granule */
static size_t capacity_bytes;
static _Atomic size_t used_bytes;

void code_cache_init(void)
{
    capacity_bytes = (size_t)flags.ReservedCodeCacheSize / CODE_GRANULE_BYTES * CODE_GRANULE_BYTES;
    code_space_init(COMPILED_SPACE, capacity_bytes);
    owners = checked_calloc(capacity_bytes / CODE_GRANULE_BYTES, sizeof *owners);
}

/* One byte more, since the return address of an exit may be just past the last instruction. */
static size_t occupied_bytes(const MachineCode *machine_code)
{
    return ALIGN_UP((size_t)machine_code->size_bytes + 1, CODE_GRANULE_BYTES);
}

static void set_owner(const MachineCode *machine_code, MachineCode *owner)
{
    size_t first = (machine_code->entry - CODE_CACHE_BASE) / CODE_GRANULE_BYTES;
    for (size_t i = 0; i < occupied_bytes(machine_code) / CODE_GRANULE_BYTES; i++)
        atomic_store_explicit(&owners[first + i], owner, memory_order_release);
}

MachineCode *code_cache_find(uintptr_t pc)
{
    size_t offset = pc - CODE_CACHE_BASE;
    return offset < capacity_bytes ? atomic_load_explicit(&owners[offset / CODE_GRANULE_BYTES], memory_order_acquire)
                                   : NULL;
}

size_t code_cache_used_bytes(void)
{
    return used_bytes;
}

static uintptr_t allocate(size_t size_bytes)
{
    pthread_mutex_lock(&lock);
    uintptr_t address = code_space_allocate(COMPILED_SPACE, size_bytes);
    pthread_mutex_unlock(&lock);
    return address;
}

uintptr_t code_cache_add_stub(const void *code, size_t size_bytes)
{
    uintptr_t address = allocate(ALIGN_UP(size_bytes, CODE_GRANULE_BYTES));
    if (address) {
        memcpy(code_space_writable(address), code, size_bytes);
        code_space_publish(address, size_bytes);
    }
    return address;
}

static LoadResult install(MachineCode *machine_code, const Image *image, Holes holes)
{
    size_t size_bytes = occupied_bytes(machine_code);
    uintptr_t address = allocate(size_bytes);
    if (!address)
        return LOAD_CACHE_FULL;
    used_bytes += size_bytes;
    machine_code->entry = address;

    machine_code->exits = exit_table_link(image_exits(image), image->exits_bytes, holes);
    if (!machine_code->exits || !image_link(image, code_space_writable(address), address, holes))
        return LOAD_BAD_OBJECT;
    call_sites_add(machine_code, image, holes);
    code_space_publish(address, size_bytes);
    set_owner(machine_code, machine_code);
    return LOAD_DONE;
}

LoadResult code_cache_load(const Image *image, Holes holes, MachineCode **loaded)
{
    *loaded = NULL;
    if (!image)
        return LOAD_BAD_OBJECT;
    MachineCode *machine_code = checked_calloc(1, sizeof *machine_code);
    machine_code->size_bytes = image->code_bytes;
    machine_code->instruction_bytes = image->instruction_bytes;
    LoadResult result = install(machine_code, image, holes);
    if (result == LOAD_DONE)
        *loaded = machine_code;
    else
        code_cache_free(machine_code);
    return result;
}

void code_cache_free(MachineCode *machine_code)
{
    call_sites_remove(machine_code);
    if (machine_code->entry) {
        set_owner(machine_code, NULL);
        used_bytes -= occupied_bytes(machine_code);
        pthread_mutex_lock(&lock);
        code_space_release(machine_code->entry, occupied_bytes(machine_code));
        pthread_mutex_unlock(&lock);
    }
    free(machine_code->exits);
    free(machine_code);
}
