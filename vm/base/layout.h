/* The fixed addresses of docs/execution-contract.md. Assembly includes this file too. */
#ifndef KILN_LAYOUT_H
#define KILN_LAYOUT_H

#define STITCHED_BASE 0x0c000000UL
#define STITCHED_END 0x10000000UL
#define LOW_LIBRARY_BASE 0x10000000UL
#define CODE_CACHE_BASE 0x11000000UL
#define CODE_CACHE_END 0x30000000UL
#define CARD_TABLE_BASE 0x30000000UL
#define METADATA_BASE 0x34000000UL
#define METADATA_END 0x74000000UL
#ifdef __SANITIZE_ADDRESS__
#define HEAP_BASE 0x180000000UL /* above the shadow of all that lies below HEAP_END (docs/sanitizers.md) */
#else
#define HEAP_BASE 0x80000000UL
#endif
#define HEAP_END 0x800000000UL /* where shifted 32-bit references end */

#define REF_SHIFT 3
#define CARD_SHIFT 9
#define CARD_DIRTY 1
#endif
