/* Which LIR instruction each piece of machine code comes from. The assembler would put that in DWARF's line table,
 * whose addresses are relocations; a label at each .loc directive gives plain offsets. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jit/backend/object_file.h"
#include "jit/backend/worker/compile.h"

static void add_record(FILE *to, uint32_t function, uint32_t insn)
{
    fprintf(to, "9:.pushsection " LINES_PREFIX "%u\n.long 9b-" FUNCTION_PREFIX "%u,%u\n.popsection\n", function,
            function, insn);
}

/* The rest of the line, or NULL if it starts otherwise. */
static char *after(char *line, const char *start)
{
    return strncmp(line, start, strlen(start)) == 0 ? line + strlen(start) : NULL;
}

static void copy_lines(FILE *from, FILE *to)
{
    char *line = NULL, *rest;
    uint32_t function = 0;
    for (size_t capacity = 0; getline(&line, &capacity, from) >= 0; fputs(line, to)) {
        if ((rest = after(line, "\t.type\t" FUNCTION_PREFIX))) {
            function = strtoul(rest, NULL, 10);
        } else if (after(line, "\t.size\t" FUNCTION_PREFIX)) {
            add_record(to, function, NO_LIR_INSN);
        } else if ((rest = after(line, "\t.loc "))) {
            strtoul(rest, &rest, 10); /* the file */
            uint32_t number = strtoul(rest, &rest, 10), column = strtoul(rest, NULL, 10);
            add_record(to, function, number && column ? lir_location_index(number, column) : NO_LIR_INSN);
        }
    }
    free(line);
}

bool add_line_records(const char *from_path, const char *to_path)
{
    FILE *from = fopen(from_path, "r"), *to = from ? fopen(to_path, "w") : NULL;
    if (to)
        copy_lines(from, to);
    if (to && fclose(to) == 0)
        return fclose(from) == 0;
    perror("cannot rewrite the assembly");
    if (from)
        fclose(from);
    return false;
}
