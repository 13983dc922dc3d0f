#include "vm/thread/futex.h"

void spin_pause(void)
{
    __asm__ volatile("isb");
}
