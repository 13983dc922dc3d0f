/* What GCC cannot be asked for, and is added to its assembly: the alignment of calls that will be patched, and which
 * LIR instruction each piece of machine code comes from. The assembler would put the latter in DWARF's line table,
 * whose addresses are relocations; a label at each .loc directive gives plain offsets. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jit/backend/object_file.h"
#include "jit/backend/worker/compile.h"
#include "jit/backend/worker/target.h"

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

/* Its only operand is a callee's symbol. */
static bool is_entry_call(char *line)
{
    char *last_tab = strrchr(line, '\t'), *number = last_tab ? after(last_tab + 1, CALLEE_PREFIX) : NULL;
    return number && isdigit((unsigned char)*number);
}

/* Returns whether the assembly was whole. On a full disk libgccjit may lose its end and report nothing, and a constant
 * that is cut short would still assemble. */
static bool copy_lines(FILE *from, FILE *to, bool has_lines)
{
    const char *before_entry_call = target_describe().before_entry_call;
    char *line = NULL, *rest;
    uint32_t function = 0;
    bool is_whole = false;
    for (size_t capacity = 0; getline(&line, &capacity, from) >= 0; fputs(line, to)) {
        if (is_entry_call(line)) {
            fputs(before_entry_call, to);
        } else if ((rest = after(line, "\t.type\t" FUNCTION_PREFIX))) {
            function = strtoul(rest, NULL, 10);
        } else if (has_lines && after(line, "\t.size\t" FUNCTION_PREFIX)) {
            add_record(to, function, NO_LIR_INSN);
        } else if (after(line, "\t.section\t.note.GNU-stack")) {
            is_whole = true;
        } else if ((rest = after(line, "\t.loc "))) {
            strtoul(rest, &rest, 10); /* the file */
            uint32_t number = strtoul(rest, &rest, 10), column = strtoul(rest, NULL, 10);
            add_record(to, function, number && column ? lir_location_index(number, column) : NO_LIR_INSN);
        }
    }
    free(line);
    if (!is_whole)
        errno = ENODATA;
    return is_whole && !ferror(to);
}

bool rewrite_assembly(const char *from_path, const char *to_path, bool has_lines)
{
    FILE *from = fopen(from_path, "r"), *to = from ? fopen(to_path, "w") : NULL;
    bool is_copied = to && copy_lines(from, to, has_lines);
    if (to && fclose(to) == 0 && is_copied)
        return fclose(from) == 0;
    if (from)
        fclose(from);
    return false;
}
