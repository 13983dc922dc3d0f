/* The printf family that the JDK's libraries import. */
#include <stdarg.h>
#include <stdio.h>

#include "runtime/jni/jni_bridge.h"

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

JVM_ENTRY int jio_vfprintf(FILE *file, const char *format, va_list arguments)
{
    return vfprintf(file, format, arguments);
}

JVM_ENTRY int jio_fprintf(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}
