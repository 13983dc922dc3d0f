/* Chooses the verifier for a class, and walks each method once for the type checker (JVMS 4.10.1.6). */
#include "vm/verify/verify.h"
#include "vm/link/symbol_hold.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>

#include "vm/classfile/attributes.h"
#include "vm/exception/exception.h"
#include "vm/link/known.h"
#include "vm/link/loader.h"
#include "vm/verify/checker.h"
#include "vm/verify/verdict.h"

enum { FIRST_VERSION_WITH_STACK_MAPS = 50, MESSAGE_BYTES = 1024 };

bool (*verify_by_inference)(Thread *t, Class *c);

void checker_abandon(Checker *k)
{
    longjmp(k->on_failure, 1);
}

const char *mnemonic(Checker *k, uint8_t op)
{
    char *name = arena_printf(k->method_arena, "%s", op < BYTECODE_COUNT ? bytecode_info[op].name : "<illegal>");
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower(*letter);
    return name;
}

#define FORMAT_INTO(message, format)                            \
    do {                                                        \
        va_list arguments;                                      \
        va_start(arguments, format);                            \
        vsnprintf(message, sizeof(message), format, arguments); \
        va_end(arguments);                                      \
    } while (0)

void reject(Checker *k, const char *format, ...)
{
    char message[MESSAGE_BYTES];
    FORMAT_INTO(message, format);
    const Method *method = k->method;
    uint32_t bci = k->frame.bci;
    throw_new(k->thread, JAVA_LANG("VerifyError"), "%s\nException Details:\n  Location:\n    %s.%s%s @%u: %s\n",
              message, k->class->name->text, method->name->text, method->descriptor->text, bci,
              bci < method->bytecode_length ? mnemonic(k, method->bytecode[bci]) : "<invalid>");
    k->is_rejected = true;
    checker_abandon(k);
}

void reject_format(Checker *k, const char *format, ...)
{
    char message[MESSAGE_BYTES];
    FORMAT_INTO(message, format);
    throw_new(k->thread, JAVA_LANG("ClassFormatError"), "%s in method '%s'", message,
              method_external_name(k->method_arena, k->method));
    k->is_rejected = true;
    checker_abandon(k);
}

bool is_instruction_start(const Checker *k, int64_t bci)
{
    return bci < k->method->bytecode_length && bitset_has(k->instruction_starts, (uint32_t)bci);
}

static bool is_instruction_boundary(const Checker *k, int64_t bci)
{
    return bci == k->method->bytecode_length || is_instruction_start(k, bci);
}

static void find_instructions(Checker *k)
{
    const Method *method = k->method;
    k->instruction_starts = ARENA_NEW(k->method_arena, BitWord, bitset_words(method->bytecode_length));
    for (uint32_t length; k->frame.bci < method->bytecode_length; k->frame.bci += length) {
        if (!(length = bytecode_length_at(method->bytecode, method->bytecode_length, k->frame.bci)))
            reject(k, "Bad instruction");
        bitset_add(k->instruction_starts, k->frame.bci);
    }
    k->frame.bci = 0;
}

static Type caught_type(Checker *k, const ExceptionEntry *entry)
{
    return entry->catch_type ? type_of_class_constant(k, entry->catch_type) : LOW(known.Throwable->name);
}

static void check_exception_table(Checker *k)
{
    for (uint32_t i = 0; i < k->method->exception_count; i++) {
        const ExceptionEntry *entry = &method_exception_table(k->method)[i];
        if (!is_instruction_start(k, entry->start_bci))
            reject_format(k, "Illegal exception table start_pc %u", entry->start_bci);
        if (!is_instruction_boundary(k, entry->end_bci))
            reject_format(k, "Illegal exception table end_pc %u", entry->end_bci);
        if (!is_instruction_start(k, entry->handler_bci))
            reject_format(k, "Illegal exception table handler_pc %u", entry->handler_bci);
        if (!type_is_assignable(k, caught_type(k, entry), LOW(known.Throwable->name)))
            reject(k, "Catch type is not a subclass of Throwable in exception handler %u", entry->handler_bci);
    }
}

static void check_local_variable_table(Checker *k)
{
    Bytes table = attribute_get(k->method->attributes, ATTRIBUTE_LocalVariableTable);
    for (uint32_t at = 2; at < table.length; at += 10) {
        uint32_t start = read_u2(table.data + at), length = read_u2(table.data + at + 2);
        if (!is_instruction_start(k, start))
            reject_format(k, "Illegal local variable table start_pc %u", start);
        if (!is_instruction_boundary(k, start + length))
            reject_format(k, "Illegal local variable table length %u", length);
    }
}

static void check_handler(Checker *k, const ExceptionEntry *entry)
{
    if (k->method->max_stack == 0)
        reject(k, "Operand stack overflow");
    Type caught = caught_type(k, entry);
    StackMap *map = stack_map_at(k, entry->handler_bci);
    if (!map)
        reject(k, "Expecting a stackmap frame at branch target %u", entry->handler_bci);
    if (!frame_is_assignable(k, &caught, 1, map))
        reject(k, "Stack map does not match the one at exception handler %u", entry->handler_bci);
}

/* While the locals stay the same, only a range that starts here has something new to check. */
void check_handlers(Checker *k)
{
    if (!k->method->exception_count)
        return;
    const ExceptionEntry *table = method_exception_table(k->method);
    CrossedBoundaries crossed = handler_sweep_move(&k->sweep, k->frame.bci);
    if (k->handled_version != k->locals_version) {
        k->handled_version = k->locals_version;
        EACH_COVERING_ENTRY(entry, &k->sweep)
            check_handler(k, &table[entry]);
        return;
    }
    for (const RangeBoundary *boundary = crossed.first; boundary != crossed.end; boundary++)
        if (bitset_has(k->sweep.covering, boundary->entry))
            check_handler(k, &table[boundary->entry]);
}

static StackMap initial_map(Checker *k)
{
    const Method *method = k->method;
    const Signature *signature = signature_parse(k->method_arena, method->descriptor);
    k->result = signature->result;
    StackMap map = {0};
    if (!method_is_static(method))
        stack_map_append(
            k, &map, method->name == SYM("<init>") && k->class->super ? TYPE_UNINITIALIZED_THIS : LOW(k->class->name));
    for (uint32_t i = 0; i < signature->count; i++)
        stack_map_append(k, &map, signature->parameters[i]);
    return map;
}

static void continue_from(Checker *k, const StackMap *map)
{
    TypeFrame *frame = &k->frame;
    locals_continue_from(k, map);
    for (uint32_t i = 0; i < map->stack_count; i++)
        frame->stack[i] = map->stack[i];
    frame->stack_count = map->stack_count;
    k->locals_version += frame->this_is_uninitialized != map_has_uninitialized_this(map);
    frame->this_is_uninitialized = map_has_uninitialized_this(map);
}

static void check_method(Checker *k, const Method *method)
{
    TypeFrame *frame = &k->frame;
    k->method = method;
    k->unchanged_count = frame->bci = 0; /* the last method's maps are gone */
    k->locals_version++;
    k->sweep = handler_sweep_new(k->method_arena, method);
    StackMap initial = initial_map(k);
    find_instructions(k);
    check_exception_table(k);
    check_local_variable_table(k);
    stack_maps_read(k, &initial);
    continue_from(k, &initial);

    bool falls_through = true;
    for (uint32_t next_map = 0; frame->bci < method->bytecode_length;
         frame->bci += bytecode_length_at(method->bytecode, method->bytecode_length, frame->bci)) {
        if (next_map < k->map_count && k->maps[next_map].bci == frame->bci) {
            if (falls_through && !frame_is_assignable(k, frame->stack, frame->stack_count, &k->maps[next_map]))
                reject(k, "Instruction type does not match stack map");
            continue_from(k, &k->maps[next_map++]);
        } else if (!falls_through) {
            reject(k, "Expecting a stack map frame");
        }
        check_handlers(k);
        falls_through = check_instruction(k);
    }
    if (falls_through)
        reject(k, "Control flow falls through code end");
}

/* One frame serves all the methods, as each of thousands may declare 65,535 slots and use three. */
static void make_frame(Checker *k)
{
    uint32_t max_locals = 0, max_stack = 0;
    for (const Method *method = k->class->methods; method < k->class->methods + k->class->method_count; method++) {
        max_locals = MAX(max_locals, method->max_locals);
        max_stack = MAX(max_stack, method->max_stack);
    }
    k->frame.stack = ARENA_NEW(k->class_arena, Type, max_stack);
    k->frame.locals = ARENA_NEW(k->class_arena, Type, max_locals);
    k->map_locals = ARENA_NEW(k->class_arena, const MapLocal *, max_locals);
    k->expanded = ARENA_NEW(k->class_arena, const MapLocal *, max_locals);
}

static bool check_methods(Checker *k)
{
    if (setjmp(k->on_failure))
        return false;
    for (const Method *method = k->class->methods; method < k->class->methods + k->class->method_count; method++) {
        if (method->bytecode)
            check_method(k, method);
        arena_free(k->method_arena);
    }
    return true;
}

static bool verify_by_type_checking(Thread *t, Class *c, bool *is_rejected)
{
    HOLD_SYMBOLS; /* types are symbols, in the arenas */
    SCOPED_ARENA(class_arena);
    SCOPED_ARENA(method_arena);
    Checker checker = {
        .thread = t,
        .class = c,
        .class_arena = &class_arena,
        .method_arena = &method_arena,
        .signatures = ARENA_NEW(&class_arena, const Signature *, c->pool.count),
    };
    make_frame(&checker);
    bool is_valid = check_methods(&checker);
    *is_rejected = checker.is_rejected;
    return is_valid;
}

static bool run_verifier(Thread *t, Class *c, Witness *witness)
{
    if (c->major_version < FIRST_VERSION_WITH_STACK_MAPS)
        return verify_by_inference(t, c);
    bool is_rejected;
    if (verify_by_type_checking(t, c, &is_rejected))
        return true;
    if (c->major_version > FIRST_VERSION_WITH_STACK_MAPS || !is_rejected)
        return false;

    /* JVMS 4.10 allows a second opinion for the first version with stack maps. If it agrees, the first is reported. */
    witness->is_unrepeatable = true;
    Object *first_opinion = exception_take(t);
    if (verify_by_inference(t, c))
        return true;
    if (exception_pending_is(t, JAVA_LANG("VerifyError")) || exception_pending_is(t, JAVA_LANG("ClassFormatError")))
        throw_object(t, first_opinion);
    return false;
}

bool verify_class(Thread *t, Class *c)
{
    VerdictOutcome earlier = verdict_check(t, c);
    if (earlier != VERDICT_NONE)
        return earlier == VERDICT_HOLDS;
    SCOPED_ARENA(arena);
    Witness witness;
    witness_begin(&witness, &arena, c);
    bool has_passed = run_verifier(t, c, &witness);
    witness_end(&witness, has_passed);
    return has_passed;
}
