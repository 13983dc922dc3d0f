/* Reads rows of cells from text with tabs, semicolons, commas or bars between them, quoted as in RFC 4180. */
#ifndef KILN_WARMUP_SHEET_H
#define KILN_WARMUP_SHEET_H
#include "tools/warmup/base/base.h"

typedef struct {
    const char *path;
    char *rest; /* is cut into the cells as it is read */
    char separator;
    size_t line, next_line;
    GPtrArray *cells; /* of the row on `line`, without the blanks around them */
} Sheet;

bool sheet_next_row(Sheet *sheet);                      /* skips empty rows */
const char *sheet_cell(const Sheet *sheet, int column); /* "" if there is none */
double sheet_number(const Sheet *sheet, int column, const char *meaning);
#endif
