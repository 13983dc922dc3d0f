#include "runtime/lang/routines/routines.h"

#include "runtime/lang/lang.h"

void routines_register(void)
{
#define AS_REGISTRATION(topic) routine_register(topic##_routines);
    FOR_EACH_ROUTINE_TOPIC(AS_REGISTRATION)
}
