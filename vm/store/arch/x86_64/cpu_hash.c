#include <stdbool.h> /* before the next, which needs it */
#include <sys/platform/x86.h>

#include "vm/store/environment.h"

/* glibc has asked already, and CPUID is slow under a hypervisor. */
Hash environment_cpu_hash(void)
{
    Hash hash = {0};
    for (unsigned leaf = CPUID_INDEX_1; leaf <= CPUID_INDEX_7_ECX_1; leaf++) {
        const struct cpuid_feature *features = __x86_get_cpuid_feature_leaf(leaf);
        hash = hash_extend(hash, features->active_array, sizeof features->active_array);
    }
    return hash;
}
