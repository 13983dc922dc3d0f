#include "vm/events/text.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

Test(text, each_syntax_keeps_a_name_on_one_line)
{
    SCOPED_ARENA(arena);
    /* A NUL, a lone surrogate and a pair as modified UTF-8 has them, and a stray byte. */
    const char *name = "<a'\"&\\>\n\xc0\x80\xed\xa0\x80 \xed\xa0\xbd\xed\xb8\x80\xff";
    cr_expect_str_eq(escaped(&arena, name, SYNTAX_LINE), "<a'\"&\\>\\u000a\\u0000\\ud800 😀\\xff");
    cr_expect_str_eq(escaped(&arena, name, SYNTAX_JSON), "<a'\\\"&\\\\>\\n\\u0000\\\\ud800 😀\\\\xff");
    cr_expect_str_eq(escaped(&arena, name, SYNTAX_XML), "&lt;a&apos;&quot;&amp;\\&gt;\\u000a\\u0000\\ud800 😀\\xff");
    cr_expect_str_eq(escaped(&arena, name, SYNTAX_DOT), "<a'\\\"&amp;\\\\>\\\\u000a\\\\u0000\\\\ud800 😀\\\\xff");
    cr_expect_str_eq(escaped(&arena, "", SYNTAX_LINE), "");
}

/* Jansson refuses control characters and all that is not UTF-8. */
Test(text, any_bytes_give_json)
{
    static const char alphabet[] = "a\"\\\n\x01\x7f\x80\x90\xa0\xb0\xbf\xc0\xc2\xe0\xed\xef\xf0\xf4\xf8\xff";
    unsigned seed = 1;
    for (int round = 0; round < 20000; round++) {
        SCOPED_ARENA(arena);
        char name[9] = {0};
        for (size_t i = 0; i < sizeof name - 1; i++)
            name[i] = alphabet[rand_r(&seed) % (sizeof alphabet - 1)];
        const char *text = arena_printf(&arena, "\"%s\"", escaped(&arena, name, SYNTAX_JSON));
        json_t *parsed = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
        if (!parsed)
            cr_assert_fail("%s", text);
        json_decref(parsed);
    }
}

Test(text, integers_reach_both_ends)
{
    SCOPED_TEXT(text);
    text_add_integer(&text, INT64_MIN);
    text_add(&text, " ");
    text_add_integer(&text, 0);
    text_add(&text, " ");
    text_add_integer(&text, INT64_MAX);
    cr_expect_str_eq(text.chars, "-9223372036854775808 0 9223372036854775807");
}

Test(text, a_character_is_escaped_alike_at_every_place_in_a_name)
{
    SCOPED_ARENA(arena);
    for (Syntax syntax = SYNTAX_LINE; syntax <= SYNTAX_DOT; syntax++) {
        for (int byte = 1; byte < 256; byte++) {
            const char *alone = escaped(&arena, (char[]){(char)byte, '\0'}, syntax);
            for (int before = 0; before < 35; before++) {
                const char *name = arena_printf(&arena, "%*s%c%*s", before, "", byte, 34 - before, "");
                const char *wanted = arena_printf(&arena, "%*s%s%*s", before, "", alone, 34 - before, "");
                if (strcmp(escaped(&arena, name, syntax), wanted) != 0)
                    cr_assert_fail("byte %d after %d spaces, in syntax %d", byte, before, syntax);
            }
        }
    }
}
