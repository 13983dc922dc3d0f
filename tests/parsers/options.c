/* The VM's options, one to a line. What follows the first NUL is the content of any file that an option names. */
// covers: vm/flags/ runtime/boot/options
#include <stdio.h>
#include <string.h>

#include "runtime/boot/options.h"
#include "tests/parsers/target.h"
#include "vm/base/metadata.h"
#include "vm/flags/compile_commands.h"
#include "vm/flags/flags.h"
#include "vm/link/class.h"

static char *file_bytes;
static size_t file_size_bytes;

FILE *open_input(const char *path, const char *mode) IN_PLACE_OF(fopen);
FILE *open_file(const char *path, const char *mode) THE_REAL(fopen);

/* So that no input reads the machine's files. */
FILE *open_input(const char *path, const char *mode)
{
    return exit_is_refusal ? fmemopen(file_bytes, file_size_bytes, "r") : open_file(path, mode);
}

static Class owner;
static Method method = {.owner = &owner};

static Flags default_flags;

static void forget_options(void)
{
    flags = default_flags;
    arena_free(&options.arena);
    options = (Options){0};
}

void target_start(void)
{
    default_flags = flags;
    metadata_init();
    owner.name = symbol_of("java/lang/String");
    method.name = symbol_of("indexOf");
    method.descriptor = symbol_of("(I)I");
}

bool target_take(const uint8_t *bytes, size_t size_bytes)
{
    static Arena arena;
    arena_free(&arena);
    forget_options();
    char *text = memcpy(arena_alloc(&arena, size_bytes + 1), bytes, size_bytes), *end = text + size_bytes;
    file_bytes = text + strlen(text) + (strlen(text) < size_bytes);
    file_size_bytes = (size_t)(end - file_bytes);
    VEC(JavaVMOption) words = {0};
    for (char *position, *word = strtok_r(text, "\n", &position); word; word = strtok_r(NULL, "\n", &position))
        VEC_PUSH(&arena, words, (JavaVMOption){.optionString = word});

    exit_is_refusal = true;
    if (!options_parse(&(JavaVMInitArgs){JNI_VERSION_1_8, (jint)words.count, words.items, false}))
        return false;
    compile_commands_add_filter(FILTER_PRINT_IR, "PrintIRFilter", flags.PrintIRFilter);
    for (CompileCommand command = 0; command < RULE_KIND_COUNT; command++)
        compile_command_matches(command, &method);
    return true;
}
