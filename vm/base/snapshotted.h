/* Variables that the boot snapshot saves and restores together with metadata and the heap (docs/snapshot.md).
 *
 *     static SNAPSHOTTED Module *java_base;
 *
 * A variable needs this if it leads to metadata that must be found again, such as the head of a table. Like metadata,
 * it may hold no malloc or libjvm.so address. Every other variable starts afresh in a restored VM, although the JDK's
 * classes there are already loaded, resolved and quickened. */
#ifndef KILN_SNAPSHOTTED_H
#define KILN_SNAPSHOTTED_H

#define SNAPSHOTTED __attribute__((section("kiln_snapshotted")))
#endif
