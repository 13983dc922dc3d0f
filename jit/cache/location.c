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

static bool scan_term(Scanner *scanner, Location *location)
{
    Scanner ahead = *scanner;
    bool is_negative = scan_text(&ahead, "-");
    scan_text(&ahead, "+");
    bool is_hole = scan_text(&ahead, HOLE_PREFIX);
    uint64_t number;
    if (!scan_number(&ahead, &number) || (is_hole && (is_negative || location->hole || number >= UINT16_MAX)))
        return false;
    if (is_hole)
        location->hole = (uint16_t)(number + 1);
    else
        location->displacement += is_negative ? -number : number;
    *scanner = ahead;
    return true;
}

bool scan_displacement(Scanner *scanner, Location *location)
{
    bool has_term = false;
    while (scan_term(scanner, location))
        has_term = true;
    return has_term;
}
