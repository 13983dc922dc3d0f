/* The printf family that the JDK's libraries import, and an embedding program's vfprintf hook. */
#include <stdarg.h>
#include <stdio.h>

#include "runtime/jni/jni_bridge.h"

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*): the linker's --wrap sets these names.
 * In all of libjvm.so, `stdout` and `stderr` mean the second pair. So the hook gets every message, and the embedding
 * program's own streams stay as they are. */
extern FILE *__real_stdout, *__real_stderr;
FILE *__wrap_stdout, *__wrap_stderr;

static int (*print)(FILE *file, const char *format, va_list arguments) = vfprintf;

/* Before any other constructor that is linked with it, which may keep a copy of either. */
__attribute__((constructor(101))) static void use_standard_streams(void)
{
    __wrap_stdout = __real_stdout;
    __wrap_stderr = __real_stderr;
}

JVM_ENTRY int jio_vfprintf(FILE *file, const char *format, va_list arguments)
{
    return print(file, format, arguments);
}

JVM_ENTRY int jio_fprintf(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = print(file, format, arguments);
    va_end(arguments);
    return length;
}

static ssize_t write_to_hook(void *file, const char *bytes, size_t count)
{
    jio_fprintf(file, "%.*s", (int)count, bytes);
    return (ssize_t)count;
}

static FILE *hooked_stream(FILE *real)
{
    FILE *stream = fopencookie(real, "w", (cookie_io_functions_t){.write = write_to_hook});
    CHECK(stream && setvbuf(stream, NULL, _IOLBF, BUFSIZ) == 0);
    return stream;
}

void jio_set_vfprintf_hook(void *hook)
{
    print = hook ? (__typeof__(print))hook : vfprintf;
    __wrap_stdout = hook ? hooked_stream(__real_stdout) : __real_stdout;
    __wrap_stderr = hook ? hooked_stream(__real_stderr) : __real_stderr;
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

/* Unlike vsnprintf, it returns -1 if the text does not fit. */
JVM_ENTRY int jio_vsnprintf(char *buffer, size_t size, const char *format, va_list arguments)
{
    if ((intptr_t)size <= 0)
        return -1;
    int length = vsnprintf(buffer, size, format, arguments);
    return length >= 0 && (size_t)length < size ? length : -1;
}

JVM_ENTRY int jio_snprintf(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}
