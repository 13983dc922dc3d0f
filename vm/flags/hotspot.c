#include "vm/flags/hotspot_table.h"
#include "vm/flags/options.h"

#include "vm/base/arena.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#define AS_ROW(response, flag_words, option_words, answer) {response, flag_words, option_words, answer},
static const struct {
    enum { MET, ANSWERED, REFUSED } response;
    const char *flag_words, *option_words, *answer;
} rows[] = {FOR_EACH_HOTSPOT_OPTION(AS_ROW)};

static bool any_word_matches(Arena *arena, const char *words, const char *setting, const char *name)
{
    for (char *rest = arena_copy(arena, words, strlen(words) + 1); rest && *rest;) {
        const char *word = strsep(&rest, " ");
        bool is_whole_setting = strchr("+-", word[0]) || strchr(word, '=');
        if (fnmatch(word, is_whole_setting ? setting : name, 0) == 0)
            return true;
    }
    return false;
}

OptionResult flags_answer_hotspot_option(const char *option)
{
    SCOPED_ARENA(arena);
    const char *setting = text_after(option, "-XX:"), *name = "";
    if (setting) {
        name = setting + strspn(setting, "+-");
        name = arena_printf(&arena, "%.*s", (int)strcspn(name, "="), name);
    }
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!any_word_matches(&arena, setting ? rows[i].flag_words : rows[i].option_words, setting ? setting : option,
                              name))
            continue;
        if (rows[i].response == REFUSED) {
            fprintf(stderr, "Unsupported option %s: %s\n", option, rows[i].answer);
            return OPTION_INVALID;
        }
        if (rows[i].response == ANSWERED)
            warn_user("%s has no effect: %s", option, rows[i].answer);
        return OPTION_TAKEN;
    }
    return OPTION_UNKNOWN;
}
