#include "jit/inspect/disassembler.h"

#include <pthread.h>

#include "vm/base/base.h"
#include "vm/base/library.h"

#define QUOTED(number) #number
#define CAPSTONE_SONAME(major) "libcapstone.so." QUOTED(major)

Capstone cs;
static const Import imports[] = {{"cs_open", &cs.open},
                                 {"cs_option", &cs.option},
                                 {"cs_malloc", &cs.malloc},
                                 {"cs_disasm_iter", &cs.disasm_iter},
                                 {"cs_free", &cs.free},
                                 {"cs_close", &cs.close},
                                 {0}};
static Library capstone = {.soname = CAPSTONE_SONAME(CS_API_MAJOR), .imports = imports};
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* capstone sets itself up in its first cs_open, with none */

csh disassembler_open(const char *purpose)
{
    if (!library_open(&capstone))
        exit_with_error("%s needs %s; on Debian, install libcapstone%d", purpose, capstone.soname, CS_API_MAJOR);
    csh handle;
    pthread_mutex_lock(&lock);
    cs_err error = cs.open(this_cpu.architecture, this_cpu.mode, &handle);
    pthread_mutex_unlock(&lock);
    if (error != CS_ERR_OK)
        exit_with_error("%s cannot disassemble %s", capstone.soname, this_cpu.name);
    return handle;
}
