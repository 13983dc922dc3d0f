#include "tools/warmup/results/sheet.h"

#include <math.h>

/* Returns what ended the cell: the separator, a newline or NUL. */
static char read_cell(Sheet *sheet)
{
    char *from = sheet->rest + strspn(sheet->rest, " "), *cell = from, *to = from;
    bool quoted = *from == '"';
    for (from += quoted; *from && (quoted || (*from != sheet->separator && *from != '\n')); from++) {
        if (quoted && *from == '"' && from[1] != '"') {
            quoted = false;
            continue;
        }
        from += quoted && *from == '"';
        sheet->next_line += *from == '\n';
        *to++ = *from;
    }
    if (quoted)
        die("%s:%zu: a quotation mark is never closed", sheet->path, sheet->line);
    char end = *from;
    *to = '\0';
    sheet->rest = from + (end != '\0');
    g_ptr_array_add(sheet->cells, g_strstrip(cell));
    return end;
}

bool sheet_next_row(Sheet *sheet)
{
    while (*sheet->rest) {
        sheet->line = sheet->next_line++;
        g_ptr_array_set_size(sheet->cells, 0);
        /* ReBench's comments hold JSON, whose quotation marks are not a table's. */
        if (g_str_has_prefix(sheet->rest, "# ") || g_str_has_prefix(sheet->rest, "#!")) {
            sheet->rest += strcspn(sheet->rest, "\n");
            sheet->rest += *sheet->rest != '\0';
            continue;
        }
        while (read_cell(sheet) == sheet->separator) {
        }
        for (guint i = 0; i < sheet->cells->len; i++)
            if (*sheet_cell(sheet, i))
                return true;
    }
    return false;
}

const char *sheet_cell(const Sheet *sheet, int column)
{
    return column >= 0 && (guint)column < sheet->cells->len ? sheet->cells->pdata[column] : "";
}

double sheet_number(const Sheet *sheet, int column, const char *meaning)
{
    const char *cell = sheet_cell(sheet, column), *comma = strchr(cell, ',');
    char digits[64], *end;
    bool fits = g_strlcpy(digits, cell, sizeof digits) < sizeof digits;
    if (comma && sheet->separator != ';' && *cell != '0' && comma - cell <= 3 && strlen(comma) == 4)
        die("%s:%zu: the comma in '%s' may mark decimals or thousands; write the %s with a decimal point, and no other "
            "mark",
            sheet->path, sheet->line, cell, meaning);
    double number = g_ascii_strtod(g_strdelimit(digits, ",", '.'), &end);
    if (!fits || end == digits || *end || !isfinite(number) || number < 0)
        die("%s:%zu: the %s must be a plain number, zero or more, and is '%s'", sheet->path, sheet->line, meaning,
            cell);
    return number;
}
