#include "vm/events/events.h"

#include "vm/base/metadata.h"
#include "vm/flags/flags.h"
#include "vm/link/class.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <stdio.h>
#include <string.h>

static Class *owner;
static Method method;

static void set_up(void)
{
    cr_redirect_stdout();
    metadata_init();
    owner = METADATA_NEW(Class, 1);
    owner->name = symbol_of("shop/Till");
    method = (Method){.owner = owner, .name = symbol_of("total"), .bytecode_length = 53};
}

TestSuite(events, .init = set_up);

/* `wanted` is the next line of stdout without the digits, if any, that it starts with. */
static void expect_line(const char *wanted)
{
    char line[256];
    cr_assert(fgets(line, sizeof line, cr_get_redirected_stdout()));
    line[strcspn(line, "\n")] = '\0';
    cr_expect_str_eq(line + strspn(line, "0123456789"), wanted);
}

static void print_reclaim(const Event *event)
{
    printf("reclaimed %ld\n", event->code_reclaim.code_bytes);
    fflush(stdout);
}

Test(events, fields_are_evaluated_only_when_there_is_a_sink)
{
    events_init();
    uint32_t evaluated = 0;
    EMIT(code_reclaim, .code_bytes = ++evaluated);
    events_subscribe(EVENT_code_reclaim, print_reclaim);
    EMIT(code_reclaim, .code_bytes = ++evaluated);
    expect_line("reclaimed 1");
}

Test(events, compilations_are_printed_in_hotspots_columns)
{
    flags.PrintCompilation = true;
    events_init();
    EMIT(install, .compile = {&method, 7, 3, NOT_OSR, ORIGIN_THIS_RUN});
    expect_line("    7       3       shop.Till::total (53 bytes)");

    method.access = ACC_SYNCHRONIZED;
    method.exception_count = 1;
    flags.BackgroundCompilation = false;
    EMIT(not_entrant, .compile = {&method, 120, 4, 11, ORIGIN_THIS_RUN}, .reason = "not used");
    expect_line("  120 %s!b  4       shop.Till::total @ 11 (53 bytes)   made not entrant: not used");
}

Test(events, inlining_is_indented_by_depth)
{
    flags.PrintInlining = true;
    events_init();
    EMIT(inlining, .callee = &method, .bci = 3, .depth = 1, .inlined = true, .reason = "inline (hot)");
    expect_line("                              @ 3   shop.Till::total (53 bytes)   inline (hot)");

    method.exception_count = 1;
    EMIT(inlining, .callee = &method, .bci = 16, .depth = 2, .reason = "too big");
    expect_line("               !                @ 16   shop.Till::total (53 bytes)   failed to inline: too big");
}
