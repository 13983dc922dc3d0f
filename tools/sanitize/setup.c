/* Fits the sanitizers' run-time libraries to kiln, so that a sanitized program needs nothing in its environment. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "vm/base/layout.h"

/* The sanitizers call these, perhaps before they are ready to check anything. */
#define HOOK(symbol) __asm__(symbol) __attribute__((no_sanitize("address", "undefined")))
const char *address_options(void) HOOK("__asan_default_options");
const char *undefined_behavior_options(void) HOOK("__ubsan_default_options");
void copy_report(const char *text) HOOK("__sanitizer_on_print");

const char *address_options(void)
{
    return "protect_shadow_gap=0 "        /* see make_room_for_heap */
           "verify_asan_link_order=0 "    /* in a launcher, this file comes first */
           "use_sigaltstack=0 "           /* kiln's threads make their own */
           "allocator_may_return_null=1 " /* Unsafe.allocateMemory must throw */
           "detect_leaks=0";              /* the leak checker sees no pointer that a Java object holds */
}

const char *undefined_behavior_options(void)
{
    return "halt_on_error=1 print_stacktrace=1";
}

/* A test may expect a process to fail, and nobody reads what the compiler worker prints. So tools/test names a file for
 * a copy. The C library's `write` and `strlen` would call back into the sanitizer. */
void copy_report(const char *text)
{
    const char *path = getenv("KILN_SANITIZER_LOG");
    int file = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644) : -1;
    if (file < 0)
        return;
    const volatile char *end = text;
    while (*end)
        end++;
    syscall(SYS_write, file, text, end - text);
    close(file);
}

/* On x86-64 the heap lies in the gap between AddressSanitizer's two shadows. With the option above the gap gets a
 * shadow too, which starts in the gap itself and covers the heap. That part of it describes addresses above HEAP_END
 * that nothing uses, so it can go. On AArch64 nothing is mapped there. */
__attribute__((constructor)) static void make_room_for_heap(void)
{
    munmap((void *)HEAP_BASE, HEAP_END - HEAP_BASE);
}
