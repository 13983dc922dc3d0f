#include <sys/auxv.h>

#include "vm/store/environment.h"

Hash environment_cpu_hash(void)
{
    unsigned long features[] = {getauxval(AT_HWCAP), getauxval(AT_HWCAP2), getauxval(AT_PAGESZ)};
    return hash_of_bytes(features, sizeof features);
}
