#include "jit/cache/location.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "jit/backend/object_file.h"

bool scan_text(Scanner *scanner, const char *text)
{
    const char *next = scanner->next;
    while (*text)
        if (*next++ != *text++)
            return false;
    scanner->next = next;
    return true;
}

bool scan_number(Scanner *scanner, uint64_t *number)
{
    if (!isdigit((unsigned char)*scanner->next))
        return false;
    char *end;
    *number = strtoull(scanner->next, &end, 0);
    scanner->next = end;
    return true;
}

static bool scan_term(Scanner *scanner, uint64_t *term)
{
    Scanner ahead = *scanner;
    bool is_negative = scan_text(&ahead, "-");
    scan_text(&ahead, "+");
    bool is_hole = scan_text(&ahead, HOLE_PREFIX);
    uint64_t number;
    if (!scan_number(&ahead, &number) || (is_hole && number >= ahead.holes.count))
        return false;
    if (is_hole)
        number = ahead.holes.values[number];
    *term = is_negative ? -number : number;
    *scanner = ahead;
    return true;
}

bool scan_sum(Scanner *scanner, uint64_t *sum)
{
    if (!scan_term(scanner, sum))
        return false;
    for (uint64_t term; scan_term(scanner, &term);)
        *sum += term;
    return true;
}
