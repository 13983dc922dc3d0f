/* jdk.internal.perf.Perf. The JDK's counters work, but stay within the process. Tools can read those of other VMs. */
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "runtime/attach/attach.h"
#include "runtime/jni/jni_bridge.h"
#include "runtime/unsafe/unsafe.h"
#include "vm/events/events.h"
#include "vm/exception/exception.h"
#include "vm/link/known.h"
#include "vm/link/loader.h"

#define PERF "jdk/internal/perf/Perf"

/* A heap buffer loads fewer classes at start-up than a direct one. */
static Value new_counter(Thread *t, const Object *name, const void *initial, int32_t initial_bytes, int32_t size_bytes)
{
    if (!name || !initial) {
        throw_null_pointer(t);
        return NO_VALUE;
    }
    Array *bytes = array_new(t, class_primitive_array(KIND_BYTE), size_bytes);
    if (!bytes)
        return NO_VALUE;
    memcpy(ARRAY_DATA(char, bytes), initial, (size_t)MIN(initial_bytes, size_bytes));
    Method *wrap = KNOWN_METHOD(t, "java/nio/ByteBuffer", "wrap", "([B)Ljava/nio/ByteBuffer;");
    return java_call_static(t, wrap, ARGS(REF_VALUE(bytes)));
}

/* createLong(String name, int variability, int units, long value) */
static Value create_long(Thread *t, Value *args)
{
    return new_counter(t, args[1].ref, &args[4].j, sizeof(int64_t), sizeof(int64_t));
}

/* createByteArray(String name, int variability, int units, byte[] value, int maxLength) */
static Value create_byte_array(Thread *t, Value *args)
{
    const Array *value = (const Array *)args[4].ref;
    return new_counter(t, args[1].ref, value ? ARRAY_DATA(char, value) : NULL, value ? value->length : 0, args[5].i);
}

/* attach0(int pid), where 0 is this process */
static Value attach(Thread *t, Value *args)
{
    size_t size_bytes;
    void *memory = args[1].i < 0 ? NULL : perf_data_map(args[1].i ?: getpid(), &size_bytes);
    if (memory)
        return REF_VALUE(jni_direct_buffer_new(t, memory, (int64_t)size_bytes));
    throw_new(t, JAVA_LANG("IllegalArgumentException"), "Process not found");
    return NO_VALUE;
}

/* detach(ByteBuffer mapped) */
static Value detach(Thread *t, Value *args)
{
    uint32_t address_offset = KNOWN_OFFSET(t, "java/nio/Buffer", "address");
    uint32_t capacity_offset = KNOWN_OFFSET(t, "java/nio/Buffer", "capacity");
    munmap(OBJECT_FIELD(void *, args[1].ref, address_offset), OBJECT_FIELD(uint32_t, args[1].ref, capacity_offset));
    return NO_VALUE;
}

static Value counter(UNUSED Thread *t, UNUSED Value *args)
{
    return LONG_VALUE(events_uptime_nanos());
}

static Value frequency(UNUSED Thread *t, UNUSED Value *args)
{
    return LONG_VALUE(1000000000);
}

static const VmNativeEntry natives[] = {
    {PERF, "createLong", NULL, create_long}, {PERF, "createByteArray", NULL, create_byte_array},
    {PERF, "attach0", NULL, attach},         {PERF, "detach", NULL, detach},
    {PERF, "highResCounter", NULL, counter}, {PERF, "highResFrequency", NULL, frequency},
};

void perf_natives_register(void)
{
    vm_native_register(natives, COUNT_OF(natives));
}
