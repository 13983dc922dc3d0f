/* Metadata space: low memory for whatever describes classes and code.
 *
 * It must hold no malloc or libjvm.so address (string literals, function pointers, mutexes), so that a booted VM can
 * be written to a file and mapped back. Allocation never reaches a safepoint, so the collector may allocate too. */
#ifndef KILN_METADATA_H
#define KILN_METADATA_H
#include "vm/base/base.h"

void metadata_init(void);
void metadata_wipe(void); /* back to zeros, while nothing has been allocated */
void *metadata_alloc(size_t size_bytes) __attribute__((returns_nonnull)); /* zeroed, 8-aligned */
/* For the one thread that makes the boot snapshot: on pages apart, for what most runs never read. */
void *metadata_alloc_cold(size_t size_bytes) __attribute__((returns_nonnull));
void *metadata_copy(const void *from, size_t size_bytes) __attribute__((returns_nonnull));
size_t metadata_used_bytes(void); /* from METADATA_BASE */

/* Where address space is limited, metadata is mapped as it grows. */
void metadata_map(size_t size_bytes);      /* so much from METADATA_BASE, or exits with a message */
bool metadata_can_grow(size_t size_bytes); /* if so, that much more is mapped */
size_t metadata_mapped_bytes(void);

/* The part that the boot snapshot holds is never reused for anything else, so it points at no later symbol. */
void metadata_freeze(void);
size_t metadata_frozen_bytes(void); /* 0 after an ordinary boot */

#define METADATA_NEW(Type, count) ((Type *)metadata_alloc(sizeof(Type) * (size_t)(count)))
#endif
