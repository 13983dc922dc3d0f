/* The Java objects for memory pools, their managers, usages and collections. */
#include "runtime/management/management.h"
#include "vm/exception/exception.h"
#include "vm/interp/call.h"
#include "vm/link/java_string.h"
#include "vm/link/loader.h"
#include "vm/thread/futex.h"

#define HELPER_CLASS "sun/management/ManagementFactoryHelper"
#define COLLECTOR_CLASS "com/sun/management/internal/GarbageCollectorExtImpl"
#define BEAN(name) "java/lang/management/" name "MXBean"
#define USAGE_CLASS "java/lang/management/MemoryUsage"

/* Monitoring tools tell the generations apart by these words of HotSpot's. */
static const char *const pool_names[POOL_COUNT] = {"kiln Eden Space", "kiln Old Gen", "Metaspace", "CodeCache"};
static const char *const manager_names[MANAGER_COUNT] = {"kiln Young Generation", "kiln Old Generation",
                                                         "Metaspace Manager", "CodeCacheManager"};
static const ExtraItem thread_count_item = {"GcThreadCount", 'I', "Threads that the collection ran on"};
enum { COLLECTOR_THREADS = 1 };

static Object *pool_beans[POOL_COUNT], *manager_beans[MANAGER_COUNT];

static Object *new_pool_bean(Thread *t, uint32_t pool)
{
    enum { UNSUPPORTED = -1 };
    Method *create =
        KNOWN_METHOD(t, HELPER_CLASS, "createMemoryPool", "(Ljava/lang/String;ZJJ)L" BEAN("MemoryPool") ";");
    Object *name = string_new(t, pool_names[pool]);
    bool is_heap = pool_is_heap(pool);
    return name ? java_call_static(t, create,
                                   ARGS(REF_VALUE(name), INT_VALUE(is_heap),
                                        LONG_VALUE(pool == POOL_OLD ? 0 : UNSUPPORTED),
                                        LONG_VALUE(is_heap ? 0 : UNSUPPORTED)))
                      .ref
                : NULL;
}

static Object *new_manager_bean(Thread *t, uint32_t manager)
{
    Method *create;
    if (manager < COLLECTOR_COUNT) {
        /* The module jdk.management may be absent. */
        const char *factory = class_find(t, boot_loader, SYM(COLLECTOR_CLASS)) ? COLLECTOR_CLASS : HELPER_CLASS;
        if (exception_pending(t))
            return NULL;
        create = known_method(t, factory, "createGarbageCollector",
                              "(Ljava/lang/String;Ljava/lang/String;)L" BEAN("GarbageCollector") ";");
    } else {
        create =
            known_method(t, HELPER_CLASS, "createMemoryManager", "(Ljava/lang/String;)L" BEAN("MemoryManager") ";");
    }
    Object *name = string_new(t, manager_names[manager]);
    return name ? java_call_static(t, create, ARGS(REF_VALUE(name), REF_VALUE(NULL))).ref : NULL;
}

typedef struct {
    const char *interface_name;
    Object **beans;
    uint32_t count;
    Object *(*create)(Thread *t, uint32_t index);
} Family;

/* `members` has a bit for each. A bean is made when first asked for; of two made at once, one is dropped. */
static jobjectArray bean_array(Thread *t, Family family, uint32_t members)
{
    SCOPED_ARENA(arena);
    Handles handles = {0};
    for (uint32_t i = 0; i < family.count; i++) {
        if (!(members >> i & 1))
            continue;
        Object **bean = &family.beans[i];
        if (!__atomic_load_n(bean, __ATOMIC_ACQUIRE)) {
            Object *made = family.create(t, i), *none = NULL;
            if (exception_pending(t))
                return NULL;
            if (__atomic_compare_exchange_n(bean, &none, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
                heap_add_root(bean);
        }
        VEC_PUSH(&arena, handles, jni_local(t, *bean));
    }
    return jni_local(t, array_of_handles(t, known_class(t, family.interface_name), handles));
}

static uint32_t index_of(Object *const *beans, uint32_t count, jobject bean)
{
    uint32_t index = 0;
    while (index < count && beans[index] != jni_object(bean))
        index++;
    CHECK(index < count); /* only the VM makes beans */
    return index;
}

Object *manager_bean(Manager manager)
{
    return manager_beans[manager];
}

Manager manager_of_bean(jobject bean)
{
    return index_of(manager_beans, MANAGER_COUNT, bean);
}

Pool pool_of_bean(jobject bean)
{
    return index_of(pool_beans, POOL_COUNT, bean);
}

jobjectArray management_pools(JNIEnv *env, jobject manager)
{
    ENTER_VM(env);
    uint32_t members = 0;
    for (Pool pool = 0; pool < POOL_COUNT; pool++)
        members |= (uint32_t)(!manager || manager_has_pool(manager_of_bean(manager), pool)) << pool;
    return bean_array(t, (Family){BEAN("MemoryPool"), pool_beans, POOL_COUNT, new_pool_bean}, members);
}

jobjectArray management_managers(JNIEnv *env, jobject pool)
{
    ENTER_VM(env);
    uint32_t members = 0;
    for (Manager manager = 0; manager < MANAGER_COUNT; manager++)
        members |= (uint32_t)(!pool || manager_has_pool(manager, pool_of_bean(pool))) << manager;
    return bean_array(t, (Family){BEAN("MemoryManager"), manager_beans, MANAGER_COUNT, new_manager_bean}, members);
}

Object *usage_object(Thread *t, Usage usage)
{
    Method *constructor = KNOWN_METHOD(t, USAGE_CLASS, "<init>", "(JJJJ)V");
    return java_construct(
        t, constructor,
        ARGS(LONG_VALUE(usage.initial), LONG_VALUE(usage.used), LONG_VALUE(usage.committed), LONG_VALUE(usage.most)));
}

jobject management_pool_usage(JNIEnv *env, jobject pool)
{
    ENTER_VM(env);
    return jni_local(t, usage_object(t, pool_usage(pool_of_bean(pool))));
}

jobject management_pool_peak_usage(JNIEnv *env, jobject pool)
{
    ENTER_VM(env);
    return jni_local(t, usage_object(t, pool_peak_usage(pool_of_bean(pool))));
}

jobject management_pool_collection_usage(JNIEnv *env, jobject bean)
{
    ENTER_VM(env);
    Pool pool = pool_of_bean(bean);
    return pool_is_heap(pool) ? jni_local(t, usage_object(t, pool_collection_usage(pool))) : NULL;
}

jobject management_total_usage(JNIEnv *env, jboolean of_heap)
{
    ENTER_VM(env);
    return jni_local(t, usage_object(t, total_usage(of_heap)));
}

/* The library refuses a GcInfo with no extra item. */
jint management_extra_items(UNUSED JNIEnv *env, UNUSED jobject collector, ExtraItem *items, UNUSED jint count)
{
    items[0] = thread_count_item;
    return 1;
}

static bool fill_usages(Thread *t, Array *array, const Usage usages[POOL_COUNT])
{
    for (int32_t pool = 0; pool < POOL_COUNT && !exception_pending(t); pool++)
        array_set_ref(array, pool, usage_object(t, usages[pool]));
    return !exception_pending(t);
}

void management_last_collection(JNIEnv *env, jobject collector, CollectionAnswer *answer)
{
    ENTER_VM(env);
    CollectionRecord record = last_collection(manager_of_bean(collector));
    bool is_filled = record.number && fill_usages(t, (Array *)jni_object(answer->usages_before), record.before) &&
                     fill_usages(t, (Array *)jni_object(answer->usages_after), record.after);
    answer->number = is_filled ? record.number : 0;
    answer->start_millis = record.start_nanos / NANOS_PER_MILLI;
    answer->end_millis = record.end_nanos / NANOS_PER_MILLI;
    answer->extras[0].i = COLLECTOR_THREADS;
    answer->extras_count = 1;
}

static Array *usage_array(Thread *t, const Usage usages[POOL_COUNT])
{
    Class *array_class = class_array_of(t, KNOWN_CLASS(t, USAGE_CLASS));
    Array *array = array_class ? array_new(t, array_class, POOL_COUNT) : NULL;
    return array && fill_usages(t, array, usages) ? array : NULL;
}

static Array *extras_array(Thread *t)
{
    Method *box = KNOWN_METHOD(t, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;");
    Array *extras = array_new(t, known.ObjectArray, 1);
    Object *count = extras ? java_call_static(t, box, ARGS(INT_VALUE(COLLECTOR_THREADS))).ref : NULL;
    if (!extras || exception_pending(t))
        return NULL;
    array_set_ref(extras, 0, count);
    return extras;
}

Object *gc_info_object(Thread *t, const CollectionRecord *record)
{
    Method *get_builder =
        KNOWN_METHOD(t, COLLECTOR_CLASS, "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;");
    Method *constructor = KNOWN_METHOD(t, "com/sun/management/GcInfo", "<init>",
                                       "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[L" USAGE_CLASS ";[L" USAGE_CLASS
                                       ";[Ljava/lang/Object;)V");
    Object *builder = java_call(t, get_builder, ARGS(REF_VALUE(manager_beans[record->collector]))).ref;
    Array *before = exception_pending(t) ? NULL : usage_array(t, record->before);
    Array *after = before ? usage_array(t, record->after) : NULL;
    Array *extras = after ? extras_array(t) : NULL;
    if (!extras)
        return NULL;
    return java_construct(
        t, constructor,
        ARGS(REF_VALUE(builder), LONG_VALUE(record->number), LONG_VALUE(record->start_nanos / NANOS_PER_MILLI),
             LONG_VALUE(record->end_nanos / NANOS_PER_MILLI), REF_VALUE(before), REF_VALUE(after), REF_VALUE(extras)));
}
