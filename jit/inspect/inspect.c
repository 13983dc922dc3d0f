#include "jit/inspect/inspect.h"

#include "jit/inspect/assembly.h"
#include "jit/inspect/code_cache_report.h"
#include "jit/inspect/gcc_views.h"
#include "jit/inspect/lines.h"
#include "jit/inspect/print_ir.h"
#include "jit/inspect/register_text.h"
#include "jit/inspect/xml_log.h"
#include "vm/flags/compile_commands.h"
#include "vm/flags/flag_info.h"

static void print_code_cache(UNUSED const Event *event)
{
    code_cache_print(stdout);
}

static void warn_if_alone(FlagIndex flag, bool has_companion, const char *companion)
{
    if (!has_companion && flag_info[flag].origin == FLAG_FROM_COMMAND_LINE)
        warn_user("-XX:%s has no effect without %s", flag_info[flag].name, companion);
}

void inspect_init(void)
{
    warn_if_alone(FLAG_LogFile, flags.LogCompilation, "-XX:+LogCompilation");
    warn_if_alone(FLAG_EventLogOmit, flags.EventLog, "-XX:EventLog");
    warn_if_alone(FLAG_PrintIRFilter, flags.PrintIR, "-XX:PrintIR");
    warn_if_alone(FLAG_PrintIRFormat, flags.PrintIR, "-XX:PrintIR");
    warn_if_alone(FLAG_PrintIRFile, flags.PrintIR, "-XX:PrintIR");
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
