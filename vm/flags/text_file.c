#include "vm/flags/text_file.h"

#include "vm/flags/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

char *text_file_read(Arena *arena, const char *path, const char *flag_name)
{
    FILE *file = fopen(path, "re");
    char *bytes = NULL, *text = NULL;
    size_t capacity = 0;
    ssize_t length = file ? getdelim(&bytes, &capacity, '\0', file) : -1;
    if (!file || ferror(file))
        fprintf(stderr, "Cannot read the %s '%s': %s\n", flag_name, path, strerror(errno));
    else if (length > 0 && bytes[length - 1] == '\0')
        fprintf(stderr, "The %s '%s' holds NUL bytes, as UTF-16 does; save it as UTF-8\n", flag_name, path);
    else
        text = arena_printf(arena, "%s", length > 0 ? text_after(bytes, BYTE_ORDER_MARK) ?: bytes : "");
    free(bytes);
    if (file)
        fclose(file);
    return text;
}
