#include "jit/inspect/inspect.h"

#include "jit/inspect/assembly.h"
#include "jit/inspect/code_cache_report.h"
#include "jit/inspect/gcc_views.h"
#include "jit/inspect/lines.h"
#include "jit/inspect/print_ir.h"
#include "jit/inspect/register_text.h"
#include "jit/inspect/xml_log.h"
#include "vm/flags/compile_commands.h"
#include "vm/flags/flags.h"

static void print_code_cache(UNUSED const Event *event)
{
    code_cache_print(stdout);
}

void inspect_init(void)
{
    if (flags.PrintIR)
        print_ir_init();
    if (flags.PrintProfile || flags.PrintMethodData)
        profile_dump_subscribe();
    if (flags.PrintAssembly || compile_command_is_given(COMMAND_PRINT))
        assembly_init();
    if (flags.LogCompilation)
        xml_log_init();
    if (flags.PrintCodeCache)
        events_subscribe(EVENT_vm_end, print_code_cache);
}

void inspect_loaded(Thread *t, const Loaded *loaded)
{
    print_gcc_views(t, loaded);
    code_lines_keep(t, loaded);
    assembly_prepare(t, loaded);
    xml_log_prepare(loaded);
}
