/* A class's constant pool, with the class file's own indices, and what each entry has resolved to. */
#ifndef KILN_CONSTANT_POOL_H
#define KILN_CONSTANT_POOL_H
#include "vm/base/base.h"

typedef enum {
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELDREF = 9,
    CONSTANT_METHODREF = 10,
    CONSTANT_INTERFACE_METHODREF = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18,
    CONSTANT_MODULE = 19,
    CONSTANT_PACKAGE = 20,
} ConstantTag;

static inline bool constant_is_loadable(ConstantTag tag)
{
    return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
           (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

typedef union {
    Symbol *utf8;
    Value value; /* the four numeric tags; the upper half of a 32-bit value is zero */
    struct {
        /* The entry's operands in class-file order; a method handle's first is its reference kind. */
        uint16_t first, second;
        /* 0 until resolved. Then a Class, Field or Method; for a string, method type, method handle or dynamic
         * constant, a Value in metadata whose object is pinned and kept by the loader. */
        _Atomic Low resolved;
    };
} ConstantEntry;

typedef struct {
    uint16_t method_handle, argument_count;
    const uint16_t *arguments;
} BootstrapMethod;

typedef struct {
    uint16_t count, bootstrap_count;
    const uint8_t *tags;
    ConstantEntry *entries;
    const BootstrapMethod *bootstraps;
} ConstantPool;

/* 0 if the index names no entry. */
static inline ConstantTag pool_tag(const ConstantPool *pool, uint32_t index)
{
    return index < pool->count ? pool->tags[index] : 0;
}

static inline Symbol *pool_utf8(const ConstantPool *pool, uint32_t index)
{
    return pool->entries[index].utf8;
}

static inline Symbol *pool_class_name(const ConstantPool *pool, uint32_t index)
{
    return pool_utf8(pool, pool->entries[index].first);
}

/* Of a field, method, dynamic constant or call site. */
static inline Symbol *pool_member_name(const ConstantPool *pool, uint32_t index)
{
    return pool_utf8(pool, pool->entries[pool->entries[index].second].first);
}

static inline Symbol *pool_member_descriptor(const ConstantPool *pool, uint32_t index)
{
    return pool_utf8(pool, pool->entries[pool->entries[index].second].second);
}

static inline void *pool_resolved(const ConstantPool *pool, uint32_t index)
{
    return FROM_LOW(void, atomic_load_explicit(&pool->entries[index].resolved, memory_order_acquire));
}
#endif
