/* What every part of kiln-warmup needs: errors, files, JSON, commands and text.
 *
 * It is a short-lived command, so bad input ends it with a message, and its model lives until it exits. */
#ifndef KILN_WARMUP_BASE_H
#define KILN_WARMUP_BASE_H
#include <glib.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

enum { EXIT_FAILED_RUNS = 1, EXIT_BAD_INPUT = 2 };

_Noreturn void die(const char *format, ...) G_GNUC_PRINTF(1, 2);
void note(const char *format, ...) G_GNUC_PRINTF(1, 2);
int64_t monotonic_ns(void);

/* The file as UTF-8 with "\n" at the ends of lines, whatever byte-order mark and line ends it was saved with. */
char *text_read(const char *path);
void file_replace(const char *path, const void *bytes, size_t size); /* whole or not at all, and on the disk */
FILE *file_create(const char *folder, const char *name);
void file_close(FILE *file, const char *name);
void folder_create(const char *path);
void folder_remove(const char *path);
void folder_copy(const char *from, const char *to);

/* Runs a command without a shell. `output` gets both of its streams. */
bool command_succeeds(const char *const *words, char **output);

const char *json_text(const json_t *object, const char *key); /* "" if there is none */
int64_t json_whole(const json_t *object, const char *key);    /* 0 if there is none */
void json_set_text(json_t *object, const char *key, const char *text);
void json_add_word(json_t *array, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *json_join(const json_t *words, const char *separator);
json_t *json_list_in(json_t *object, const char *key); /* made if there is none */
const char **json_as_argv(const json_t *words);
void json_write(const char *path, const json_t *value);
#define JSON_EACH(item, array)                                                           \
    for (size_t item##_index = 0; item##_index < json_array_size(array); item##_index++) \
        for (json_t *item = json_array_get(array, item##_index); item; item = NULL)

char *number_text(double value);                          /* three significant digits: "0.0123", "1.20", "1234" */
char *duration_text(double ns);                           /* "1.23 ms" */
char *printable(const char *text);                        /* with control characters spelt out */
char *first_group(const char *pattern, const char *text); /* of the first match, or NULL */
char *file_name_for(const char *text);
char *simplified(const char *word); /* lower case, with only its letters and digits */
/* Reads "1.5 s" or "20ms"; a number alone counts in `default_unit_ns`. */
bool duration_parse(const char *text, double default_unit_ns, double *ns);
double unit_in_ns(const char *unit); /* 0 if it is no unit of time */
#endif
