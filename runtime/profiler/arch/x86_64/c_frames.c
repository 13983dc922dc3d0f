#include "runtime/profiler/c_frames.h"

#include <unwind.h>

#include "vm/base/library.h"

/* The C library has no frame pointers, so C frames are unwound by their tables. Since glibc 2.35 that takes no lock. */
static __typeof__(_Unwind_Backtrace) *unwind_backtrace;
static __typeof__(_Unwind_GetIP) *unwind_get_ip;
static __typeof__(_Unwind_GetGR) *unwind_get_register;
static const Import unwinder_imports[] = {{"_Unwind_Backtrace", &unwind_backtrace},
                                          {"_Unwind_GetIP", &unwind_get_ip},
                                          {"_Unwind_GetGR", &unwind_get_register},
                                          {0}};
static Library unwinder = {.soname = "libgcc_s.so.1", .imports = unwinder_imports};

static _Unwind_Reason_Code stop_at_java_code(struct _Unwind_Context *context, void *found)
{
    if (!is_java_code(unwind_get_ip(context)))
        return _URC_NO_REASON;
    *(NativeFrame *)found =
        (NativeFrame){(const NativeFrame *)unwind_get_register(context, dwarf_frame_pointer), unwind_get_ip(context)};
    return _URC_END_OF_STACK;
}

NativeFrame c_frames_unwind(UNUSED const JavaStack *stack, UNUSED const Registers *registers)
{
    NativeFrame found = {0};
    unwind_backtrace(stop_at_java_code, &found);
    return found;
}

void c_frames_init(void)
{
    if (!library_open(&unwinder))
        exit_with_error("the profiler needs %s", unwinder.soname);
    c_frames_unwind(NULL, NULL); /* its first call initialises it, which is not for a signal handler */
}
