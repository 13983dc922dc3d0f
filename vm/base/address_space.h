/* `ulimit -v` and `ulimit -d`, which count what is mapped, whether or not it is ever touched. */
#ifndef KILN_ADDRESS_SPACE_H
#define KILN_ADDRESS_SPACE_H
#include "vm/base/base.h"

typedef struct {
    double total_bytes, data_bytes; /* INFINITY where there is no limit; data is what is private and writable */
} AddressLimits;
extern AddressLimits address_limits;

void address_space_init(void); /* reads the limits */
bool address_space_is_limited(void);

/* Whether malloc would still have some room after so much more was mapped. Whatever can fail with a Java error asks
 * first, since the VM ends if malloc fails. */
bool address_space_can_spare(size_t size_bytes);
#endif
