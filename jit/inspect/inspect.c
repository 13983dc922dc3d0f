#include "jit/inspect/inspect.h"

#include "jit/inspect/print_ir.h"
#include "jit/inspect/register_text.h"
#include "vm/flags/flags.h"

void inspect_init(void)
{
    if (flags.PrintIR)
        print_ir_init();
    if (flags.PrintProfile || flags.PrintMethodData)
        profile_dump_subscribe();
}
