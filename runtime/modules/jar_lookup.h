/* Finds and reads a class file as the class library's URLClassPath would, from the jars that it has opened and the
 * tables that it has made of them. In any case that is not plain the answer is "leave it to Java". */
#ifndef KILN_JAR_LOOKUP_H
#define KILN_JAR_LOOKUP_H
#include "vm/link/class.h"

typedef struct {
    int file; /* the descriptor, which stands for the jar; -1 if it is left to Java */
    int64_t header_offset;
    uint32_t stored_bytes, size_bytes;
    bool is_deflated;
} JarEntry;

/* `class_loader` is a BuiltinClassLoader, whose jars stay open for good. May reach a safepoint. */
JarEntry jar_lookup(Thread *t, Object *class_loader, const char *file_name);
Bytes jar_read(Arena *arena, JarEntry entry); /* no data if it is left to Java */
#endif
