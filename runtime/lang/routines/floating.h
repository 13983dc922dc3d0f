/* What printing and parsing floating-point numbers share. */
#ifndef KILN_ROUTINE_FLOATING_H
#define KILN_ROUTINE_FLOATING_H
#include <stdint.h>

/* No two decimals of so many digits round to one double. */
enum { UNIQUE_DIGITS = 15 };

/* These are all exact, so one division by any of them rounds a decimal as parsing does. */
enum { MAX_EXACT_POWER = 22 };
extern const double powers_of_ten[MAX_EXACT_POWER + 1];

/* Writes at least `least_digits` digits so that they end before `end`, and returns where they start. */
static inline uint8_t *put_digits(uint8_t *end, uint64_t number, int least_digits)
{
    for (; number || least_digits > 0; number /= 10, least_digits--)
        *--end = (uint8_t)('0' + number % 10);
    return end;
}
#endif
