/* The places of a C call's values, numbered alike on both CPUs. Each holds one word. Assembly includes this too. */
#ifndef KILN_C_PLACES_H
#define KILN_C_PLACES_H

#define PLACE_INTEGERS 0 /* eight argument registers, of which x86-64 has six */
#define PLACE_VECTORS 8
#define PLACE_RESULT_ADDRESS 16 /* AArch64's register for where a large struct is returned */
/* These three are no registers, but the class library's StubLocations, in its order. */
#define PLACE_TARGET 17
#define PLACE_RETURN_BUFFER 18
#define PLACE_CAPTURED_STATE 19
#define PLACE_IGNORED 20      /* x86-64's count of vector registers, for which kiln always gives a bound */
#define PLACE_FRAME_RECORD 22 /* two words, so that in an upcall the caller's stack follows on */
#define PLACE_STACK 24

#define RESULT_INTEGERS 0
#define RESULT_VECTORS 2
#define RESULT_COUNT 6

/* An upcall's thunk finds its data this far on, which is a whole number of pages of any size. */
#define THUNK_BYTES 16
#define THUNK_DATA_DISTANCE 65536
#endif
