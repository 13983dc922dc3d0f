/* Tells Java code of collections and crossed thresholds, on a thread that starts when the first is asked for. */
#include "runtime/management/management.h"
#include "runtime/services.h"
#include "runtime/threads/threads.h"
#include "vm/exception/exception.h"
#include "vm/interp/call.h"
#include "vm/link/java_string.h"
#include "vm/thread/blocking.h"

#define SENSOR_CLASS "sun/management/Sensor"
#define THREAD_NAME "Notification Thread"

enum { QUEUE_CAPACITY = 1024 }; /* a listener that falls this far behind misses collections */

typedef struct {
    Object *sensor;
    _Atomic int64_t bytes; /* 0 for none */
    bool is_on;
} Alarm;

typedef struct {
    CollectionRecord record;
    bool is_announced; /* a listener hears of no collection from before it was added */
} Post;

static Alarm usage_alarms[POOL_COUNT], collection_alarms[POOL_COUNT];
static atomic_bool is_announced[COLLECTOR_COUNT];

static atomic_bool is_started;
static Wakeup news;
/* Written while the world is stopped and read while it runs, so it needs no lock. */
static Post queue[QUEUE_CAPACITY];
static uint64_t posted, taken;

void notifications_post(const CollectionRecord *record)
{
    if (!is_started || posted - taken == QUEUE_CAPACITY)
        return;
    queue[posted++ % QUEUE_CAPACITY] = (Post){*record, is_announced[record->collector]};
    wakeup_signal(&news);
}

/* A usage threshold goes off when it is crossed, a collection threshold each time that it is found passed. */
static void check_alarm(Thread *t, Alarm *alarm, Usage usage, bool repeats)
{
    int64_t bytes = alarm->bytes;
    bool is_passed = bytes && usage.used >= bytes;
    if (is_passed && (repeats || !alarm->is_on)) {
        Method *trigger = KNOWN_METHOD(t, SENSOR_CLASS, "trigger", "(ILjava/lang/management/MemoryUsage;)V");
        Object *argument = usage_object(t, usage);
        if (argument)
            java_call(t, trigger, ARGS(REF_VALUE(alarm->sensor), INT_VALUE(1), REF_VALUE(argument)));
    } else if (!is_passed && alarm->is_on) {
        Method *clear = KNOWN_METHOD(t, SENSOR_CLASS, "clear", "()V");
        java_call(t, clear, ARGS(REF_VALUE(alarm->sensor)));
    }
    alarm->is_on = is_passed;
    exception_take(t); /* a listener's failure has nobody to go to */
}

static void announce(Thread *t, const CollectionRecord *record)
{
    Method *get_name = KNOWN_METHOD(t, "sun/management/MemoryManagerImpl", "getName", "()Ljava/lang/String;");
    Method *send = KNOWN_METHOD(t, "com/sun/management/internal/GarbageCollectorExtImpl", "createGCNotification",
                                "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;"
                                "Lcom/sun/management/GcInfo;)V");
    Object *bean = manager_bean(record->collector);
    Object *name = java_call(t, get_name, ARGS(REF_VALUE(bean))).ref;
    const char *action_text = record->collector == MANAGER_FULL ? "end of major GC" : "end of minor GC";
    Object *action = exception_pending(t) ? NULL : string_new(t, action_text);
    Object *cause = action ? string_new(t, record->cause) : NULL;
    Object *info = cause ? gc_info_object(t, record) : NULL;
    if (info)
        java_call(t, send,
                  ARGS(REF_VALUE(bean), LONG_VALUE(wall_clock_millis()), REF_VALUE(name), REF_VALUE(action),
                       REF_VALUE(cause), REF_VALUE(info)));
    exception_take(t);
}

static void deliver(Thread *t, Post post)
{
    CollectionRecord record = post.record;
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        check_alarm(t, &usage_alarms[pool], record.after[pool], false);
        if (manager_has_pool(record.collector, pool))
            check_alarm(t, &collection_alarms[pool], record.after[pool], true);
    }
    if (post.is_announced)
        announce(t, &record);
}

static void run_notifier(Thread *t, UNUSED void *argument)
{
    jni_thread_init(t);
    if (!java_thread_attach(t, THREAD_NAME, java_thread_system_group(), true)) {
        warn_user("no memory for the thread that sends management notifications");
        exception_take(t);
        jni_thread_free(t);
        is_started = false;
        return;
    }
    for (;;) {
        while (taken != posted)
            deliver(t, queue[taken++ % QUEUE_CAPACITY]);
        for (Pool pool = 0; pool < POOL_COUNT; pool++) /* a new threshold may be passed already */
            check_alarm(t, &usage_alarms[pool], pool_usage(pool), false);
        wakeup_await(t, &news, NO_DEADLINE);
    }
}

static void wake_notifier(Thread *t)
{
    wakeup_signal(&news);
    if (atomic_exchange(&is_started, true))
        return;
    Thread *notifier = thread_create(t, 0);
    if (!notifier || !thread_launch(t, notifier, THREAD_NAME, run_notifier)) {
        is_started = false;
        throw_out_of_memory(t, "unable to create the thread that sends management notifications");
    }
}

static Alarm *alarm_of(jobject pool, Threshold kind)
{
    return &(kind < THRESHOLD_COLLECTION ? usage_alarms : collection_alarms)[pool_of_bean(pool)];
}

/* The library calls this once for an alarm, before it sets the threshold. */
void management_set_sensor(JNIEnv *env, jobject pool, Threshold kind, jobject sensor)
{
    ENTER_VM(env);
    Alarm *alarm = alarm_of(pool, kind);
    alarm->sensor = jni_object(sensor);
    heap_add_root(&alarm->sensor);
}

jlong management_set_threshold(JNIEnv *env, jobject pool, Threshold kind, jlong bytes)
{
    ENTER_VM(env);
    int64_t previous = atomic_exchange(&alarm_of(pool, kind)->bytes, bytes);
    wake_notifier(t);
    return previous;
}

void management_announce_collections(JNIEnv *env, jobject collector, jboolean on)
{
    ENTER_VM(env);
    is_announced[manager_of_bean(collector)] = on;
    wake_notifier(t);
}
