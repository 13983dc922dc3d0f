/* In place of libFuzzer: hands a target each file that is named, and then that file cut short or with a byte changed,
 * in a few places. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/parsers/target.h"

enum { PLACES = 40 };

static bool feed(const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "re");
    if (!file || stat(path, &status) != 0) {
        perror(path);
        exit(1);
    }
    uint8_t *bytes = malloc((size_t)status.st_size + 1);
    size_t size_bytes = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    bool is_accepted = input_take(bytes, size_bytes);
    for (size_t place = 0; place < size_bytes; place += size_bytes / PLACES | 1) {
        input_take(bytes, place);
        bytes[place] ^= 0x47;
        input_take(bytes, size_bytes);
        bytes[place] ^= 0x47;
    }
    free(bytes);
    return is_accepted;
}

int main(int count, char **words)
{
    target_start();
    int accepted = 0;
    for (int i = 1; i < count; i++)
        accepted += feed(words[i]);
    printf("\n%d of %d seeds accepted\n", accepted, count - 1);
    return 0;
}
