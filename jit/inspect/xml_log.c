#include "jit/inspect/xml_log.h"

#include <string.h>
#include <unistd.h>

#include "jit/inspect/cpu.h"
#include "jit/inspect/xml_task.h"
#include "jit/policy/tiers.h"
#include "vm/events/line_log.h"
#include "vm/events/names.h"
#include "vm/flags/flags.h"

/* A request, and later its compilation. */
typedef struct {
    const Method *method;
    int32_t osr_bci;
    uint32_t id; /* 0 while it waits */
    int64_t queued_nanos, started_nanos;
} Pending;

/* Sinks run one at a time. */
static LineLog *xml_log;
static Text xml;
static VEC(Pending) pending;
static Eliminations eliminations; /* of the compilations under way */

static _Thread_local struct {
    uint32_t id;
    const Code *code;
    const Compilation *c;
} prepared;

void xml_log_prepare(const Loaded *loaded)
{
    prepared.id = loaded->code->id.id;
    prepared.code = loaded->code;
    prepared.c = loaded->c;
}

static void end_tag(int64_t nanos, const char *ending)
{
    text_printf(&xml, " stamp='%ld.%03ld'%s\n", nanos / 1000000000, nanos / 1000000 % 1000, ending);
}

static void add_method(const Method *method)
{
    SCOPED_ARENA(arena);
    uint64_t calls = method->tiers ? method->tiers->calls.count : 0;
    xml_add_attribute(&xml, "method",
                      arena_printf(&arena, "%s %s %s", class_external_name(&arena, method->owner), method->name->text,
                                   method->descriptor->text));
    text_printf(&xml, " bytes='%u' count='%lu' iicount='%lu'", method->bytecode_length, calls, calls);
}

static void begin_tag(const char *name, CompileId compile)
{
    text_printf(&xml, "<%s compile_id='%u'", name, compile.id);
    if (compile.osr_bci != NOT_OSR)
        text_printf(&xml, " compile_kind='osr' osr_bci='%d'", compile.osr_bci);
    text_printf(&xml, " compiler='%s' level='%d'", compiler_name(compile.tier), compile.tier);
    if (compile.origin != ORIGIN_THIS_RUN)
        xml_add_attribute(&xml, "origin", origin_name(compile.origin));
}

/* Removes it. Code that never waited gets the present time. */
static Pending take_pending(const Method *method, int64_t osr_bci, uint32_t id, int64_t now)
{
    VEC_EACH(entry, pending) {
        if (entry->method == method && entry->osr_bci == osr_bci && entry->id == id) {
            Pending found = *entry;
            *entry = VEC_POP(pending);
            return found;
        }
    }
    return (Pending){method, (int32_t)osr_bci, id, now, now};
}

static void note_queue(const Event *event)
{
    VEC_PUSH(NULL, pending, take_pending(event->compile_queue.method, event->compile_queue.osr_bci, 0, event->nanos));
}

static void forget_eliminations(uint32_t id)
{
    uint32_t kept = 0;
    VEC_EACH(event, eliminations)
        if (event->elimination.compile.id != id)
            eliminations.items[kept++] = *event;
    eliminations.count = kept;
}

static void note_drop(const Event *event)
{
    take_pending(event->compile_drop.method, event->compile_drop.osr_bci, event->compile_drop.id, 0);
    forget_eliminations(event->compile_drop.id);
}

static void note_start(const Event *event)
{
    CompileId compile = event->compile_start.compile;
    int64_t queued_nanos =
        compile.tier == 2 ? event->nanos : take_pending(compile.method, compile.osr_bci, 0, event->nanos).queued_nanos;
    VEC_PUSH(NULL, pending, (Pending){compile.method, compile.osr_bci, compile.id, queued_nanos, event->nanos});
}

static void note_elimination(const Event *event)
{
    VEC_PUSH(NULL, eliminations, *event);
}

/* A request has no id yet, so its tag waits for the task's. */
static void begin_task(CompileId compile, int64_t now)
{
    Pending times = take_pending(compile.method, compile.osr_bci, compile.id, now);
    begin_tag("task_queued", compile);
    add_method(compile.method);
    end_tag(times.queued_nanos, "/>");
    begin_tag("task", compile);
    add_method(compile.method);
    end_tag(times.started_nanos, ">");
}

static void end_task(CompileId compile, int64_t code_bytes, int64_t now)
{
    text_printf(&xml, "<code_cache free_code_cache='%ld'/>\n",
                flags.ReservedCodeCacheSize - (int64_t)code_cache_used_bytes());
    text_printf(&xml, "<task_done success='%d' nmsize='%ld'", code_bytes > 0, code_bytes);
    end_tag(now, "/>\n</task>");
    forget_eliminations(compile.id);
}

static void log_install(const Event *event)
{
    __auto_type code = event->install;
    bool is_prepared = prepared.id == code.compile.id;
    begin_task(code.compile, event->nanos);
    xml_add_task_body(&xml, code.compile, is_prepared ? prepared.code : NULL, is_prepared ? prepared.c : NULL,
                      eliminations);
    end_task(code.compile, code.code_bytes, event->nanos);
    begin_tag("nmethod", code.compile);
    text_printf(&xml, " entry='0x%016lx' size='%ld' address='0x%016lx'", code.address, code.code_bytes, code.address);
    add_method(code.compile.method);
    end_tag(event->nanos, "/>");
    line_log_add(xml_log, &xml);
}

static void log_failure(const Event *event)
{
    begin_task(event->compile_fail.compile, event->nanos);
    text_add(&xml, "<failure");
    xml_add_attribute(&xml, "reason", event->compile_fail.reason);
    text_add(&xml, "/>\n");
    end_task(event->compile_fail.compile, 0, event->nanos);
    line_log_add(xml_log, &xml);
}

static void log_deoptimization(const Event *event)
{
    __auto_type frame = event->deoptimization;
    begin_tag("uncommon_trap", frame.compile);
    text_printf(&xml, " thread='%d' reason='%s' action='reinterpret'", gettid(), frame.reason);
    end_tag(event->nanos, ">");
    text_printf(&xml, "<jvms bci='%ld'", frame.bci);
    add_method(frame.scope);
    text_add(&xml, "/>\n</uncommon_trap>\n");
    line_log_add(xml_log, &xml);
}

static void log_not_entrant(const Event *event)
{
    begin_tag("make_not_entrant", event->not_entrant.compile);
    text_printf(&xml, " thread='%d'", gettid());
    xml_add_attribute(&xml, "reason", event->not_entrant.reason);
    end_tag(event->nanos, "/>");
    line_log_add(xml_log, &xml);
}

static void log_code_cache(const Event *event)
{
    if (!event->code_cache.full)
        return;
    text_add(&xml, "<code_cache_full");
    end_tag(event->nanos, "/>");
    line_log_add(xml_log, &xml);
}

void xml_log_add_listing(char *lines)
{
    if (!xml_log)
        return;
    while (lines && *lines) {
        text_add_escaped(&xml, strsep(&lines, "\n"), SYNTAX_XML);
        text_add(&xml, "\n");
    }
    line_log_add(xml_log, &xml);
}

static void end_log(const Event *event)
{
    text_add(&xml, "</tty>\n<hotspot_log_done");
    end_tag(event->nanos, "/>\n</hotspot_log>");
    line_log_add(xml_log, &xml);
    line_log_close(xml_log);
}

/* JITWatch takes the CPU and the JDK's version out of the <info>. */
static void begin_log(void)
{
    text_printf(&xml,
                "<?xml version='1.0' encoding='UTF-8'?>\n<hotspot_log version='160 1' process='%d' time_ms='%ld'>\n"
                "<vm_version>\n<name>\nkiln\n</name>\n<release>\n" KILN_VERSION "\n</release>\n"
                "<info>\nkiln (" KILN_VERSION ") for linux-%s JRE (25)\n</info>\n</vm_version>\n<tty>\n"
                "<start_compile_thread name='kiln compiler' thread='1' process='%d' stamp='0.000'/>\n",
                getpid(), wall_clock_millis() - events_uptime_nanos() / 1000000, this_cpu.name, getpid());
    line_log_add(xml_log, &xml);
    line_log_flush(xml_log);
}

void xml_log_init(void)
{
    xml_log = line_log_open("LogFile", flags.LogFile ?: "");
    begin_log();
    events_subscribe(EVENT_compile_queue, note_queue);
    events_subscribe(EVENT_compile_drop, note_drop);
    events_subscribe(EVENT_compile_start, note_start);
    events_subscribe(EVENT_elimination, note_elimination);
    events_subscribe(EVENT_install, log_install);
    events_subscribe(EVENT_compile_fail, log_failure);
    events_subscribe(EVENT_deoptimization, log_deoptimization);
    events_subscribe(EVENT_not_entrant, log_not_entrant);
    events_subscribe(EVENT_code_cache, log_code_cache);
    events_subscribe(EVENT_vm_end, end_log);
}
