#include "jit/inspect/xml_task.h"

#include <string.h>

#include "jit/policy/tiers.h"
#include "vm/classfile/bytecodes.h"
#include "vm/classfile/descriptor.h"
#include "vm/code/profile.h"

typedef struct {
    Text *xml;
    Arena arena;
    const Code *code;
    const InlineDecision *next, *end;
    VEC(const char *) types;    /* those declared so far; an id is 1 + the position */
    VEC(const Method *) parsed; /* whose guards have been listed */
    uint32_t method_count;
} Task;

enum { FIRST_METHOD_ID = 1000000 };

void xml_add_attribute(Text *xml, const char *name, const char *value)
{
    text_printf(xml, " %s='", name);
    text_add_escaped(xml, value, SYNTAX_XML);
    text_add(xml, "'");
}

/* These return an id, and declare it if it is new. */
static uint32_t declare_name(Task *task, const char *tag, const char *name)
{
    for (uint32_t i = 0; i < task->types.count; i++)
        if (strcmp(task->types.items[i], name) == 0)
            return i + 1;
    VEC_PUSH(&task->arena, task->types, name);
    text_printf(task->xml, "<%s id='%u'", tag, task->types.count);
    xml_add_attribute(task->xml, "name", name);
    text_add(task->xml, "/>\n");
    return task->types.count;
}

static uint32_t declare_type(Task *task, const char *descriptor)
{
    if (kind_of_descriptor(*descriptor) != KIND_REF)
        return declare_name(task, "type", kind_info[kind_of_descriptor(*descriptor)].keyword);
    int length = (int)(descriptor_skip_type(descriptor) - descriptor), trimmed = *descriptor == 'L';
    return declare_name(task, "klass", arena_printf(&task->arena, "%.*s", length - 2 * trimmed, descriptor + trimmed));
}

/* Anew at each call, as JITWatch looks for a callee's declaration just before the call. */
static uint32_t declare_method(Task *task, const Method *method)
{
    SCOPED_TEXT(arguments);
    for (const char *type = method->descriptor->text + 1; *type != ')'; type = descriptor_skip_type(type))
        text_printf(&arguments, arguments.length ? " %u" : "%u", declare_type(task, type));
    uint32_t result = declare_type(task, descriptor_result(method->descriptor->text));
    uint32_t holder = declare_name(task, "klass", method->owner->name->text),
             id = FIRST_METHOD_ID + task->method_count++;
    text_printf(task->xml, "<method id='%u' holder='%u'", id, holder);
    xml_add_attribute(task->xml, "name", method->name->text);
    text_printf(task->xml, " return='%u'", result);
    if (arguments.length)
        xml_add_attribute(task->xml, "arguments", arguments.chars);
    text_printf(task->xml, " flags='%u' bytes='%u' iicount='%lu'/>\n", method->access, method->bytecode_length,
                method->tiers ? method->tiers->calls.count : 0);
    return id;
}

static void add_bytecode(const Task *task, const Method *method, int32_t bci)
{
    text_printf(task->xml, "<bc code='%u' bci='%d'/>\n", method->bytecode[bci], bci);
}

static void add_branch(const Task *task, const Method *method, uint32_t index)
{
    const uint32_t *counts = profile_cell(method, &method->code->insns[index])->edge_counts;
    int32_t bci = method->code->info[index].bci;
    Bytecode opcode = method->bytecode[bci];
    if ((!counts[0] && !counts[1]) ||
        !((opcode >= BC_IFEQ && opcode <= BC_IF_ACMPNE) || opcode == BC_IFNULL || opcode == BC_IFNONNULL))
        return;
    add_bytecode(task, method, bci);
    text_printf(task->xml, "<branch target_bci='%d' taken='%u' not_taken='%u' cnt='%lu'/>\n",
                bci + (int16_t)read_u2(method->bytecode + bci + 1), counts[0], counts[1],
                (uint64_t)counts[0] + counts[1]);
}

/* A guard does not know through which calls it was reached, so it goes with its method's first appearance. */
static void add_guards_and_branches(Task *task, const Method *method)
{
    VEC_EACH(earlier, task->parsed)
        if (*earlier == method)
            return;
    VEC_PUSH(&task->arena, task->parsed, method);
    const RegisterCode *code = method->code;
    uint32_t *reasons = ARENA_NEW(&task->arena, uint32_t, code->insn_count);
    VEC_EACH(guard, task->code->tables.guards)
        if (guard->method == method && guard->reason != REASON_STACK)
            reasons[guard->insn_index] |= 1U << guard->reason;
    for (uint32_t index = 0; index < code->insn_count; index++) {
        if (code->info[index].op == RC_IF && profile_exists(method))
            add_branch(task, method, index);
        for (int reason = 0; reason < REASON_COUNT; reason++)
            if (reasons[index] & 1U << reason)
                text_printf(task->xml, "<uncommon_trap bci='%u' reason='%s' action='maybe_recompile'/>\n",
                            code->info[index].bci, reason_names[reason]);
    }
}

static bool is_call(const Method *method, int32_t bci)
{
    return bci < method->bytecode_length && method->bytecode[bci] >= BC_INVOKEVIRTUAL &&
           method->bytecode[bci] <= BC_INVOKEDYNAMIC;
}

/* Takes the decisions of this depth and below. Those inside an intrinsic or a refused call have no place. */
static void add_parse(Task *task, const Method *method, uint32_t id, uint32_t depth)
{
    text_printf(task->xml, "<parse method='%u'>\n", id);
    if (task->code && method->code)
        add_guards_and_branches(task, method);
    while (task->next < task->end && task->next->depth >= depth) {
        const InlineDecision *call = task->next++;
        if (call->depth > depth || !is_call(method, call->bci))
            continue;
        add_bytecode(task, method, call->bci);
        uint32_t callee = declare_method(task, call->callee);
        const char *reason = call->reason ?: "inline";
        text_printf(task->xml, "<call method='%u' inline='%d'/>\n", callee, call->inlined);
        bool is_intrinsic = strcmp(reason, "intrinsic") == 0;
        text_add(task->xml, is_intrinsic ? "<intrinsic" : call->inlined ? "<inline_success" : "<inline_fail");
        xml_add_attribute(task->xml, is_intrinsic ? "id" : "reason", is_intrinsic ? call->callee->name->text : reason);
        text_add(task->xml, "/>\n");
        if (call->inlined && !is_intrinsic)
            add_parse(task, call->callee, callee, depth + 1);
    }
    text_add(task->xml, "</parse>\n");
}

static void add_elimination(Task *task, const Event *event, uint32_t root)
{
    __auto_type object = event->elimination;
    bool is_inlined = object.scope != object.compile.method || object.bci != object.root_bci;
    uint32_t type = declare_name(task, "klass", object.allocated->name->text);
    uint32_t scope = is_inlined ? declare_method(task, object.scope) : root;
    text_printf(task->xml, "<eliminate_allocation type='%u' places='%ld'>\n", type, object.places);
    if (is_inlined)
        text_printf(task->xml, "<jvms bci='%ld' method='%u'/>\n", object.bci, scope);
    text_printf(task->xml, "<jvms bci='%ld' method='%u'/>\n</eliminate_allocation>\n", object.root_bci, root);
}

void xml_add_task_body(Text *xml, CompileId compile, const Code *code, const Compilation *c, Eliminations eliminations)
{
    Task task = {xml, .code = code};
    if (c) {
        task.next = c->decisions.items;
        task.end = task.next + c->decisions.count;
    }
    text_add(xml, "<phase name='parse'>\n");
    uint32_t root = declare_method(&task, compile.method);
    add_parse(&task, compile.method, root, 1);
    text_add(xml, "</phase>\n");
    VEC_EACH(event, eliminations)
        if (event->elimination.compile.id == compile.id)
            add_elimination(&task, event, root);
    arena_free(&task.arena);
}
