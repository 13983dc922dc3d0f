#include "vm/flags/compile_commands.h"

#include "vm/flags/text_file.h"
#include "vm/link/class.h"

#include <stdio.h>
#include <string.h>

static const char *const command_names[COMMAND_COUNT] = {
    [COMMAND_EXCLUDE] = "exclude",        [COMMAND_COMPILE_ONLY] = "compileonly", [COMMAND_INLINE] = "inline",
    [COMMAND_DONT_INLINE] = "dontinline", [COMMAND_BLACKHOLE] = "blackhole",      [COMMAND_PRINT] = "print",
};
static const char SEPARATORS[] = ", \t\r\n";

typedef struct {
    const char *class_pattern, *name_pattern; /* either may start or end with '*' */
    const char *signature;                    /* the start of a descriptor */
    bool value;
} Rule;

static Arena arena; /* never freed */
static VEC(Rule) rules[RULE_KIND_COUNT];
static bool is_quiet;

static bool pattern_matches(const char *pattern, const Symbol *name)
{
    bool any_start = pattern[0] == '*';
    pattern += any_start;
    size_t length = strlen(pattern);
    bool any_end = length > 0 && pattern[length - 1] == '*';
    length -= any_end;
    if (length > name->length)
        return false;
    if (any_start && any_end)
        return memmem(name->text, name->length, pattern, length) != NULL;
    if (!any_start && !any_end && length != name->length)
        return false;
    return memcmp(name->text + (any_start ? name->length - length : 0), pattern, length) == 0;
}

bool compile_command_matches(CompileCommand command, const Method *method)
{
    for (uint32_t i = rules[command].count; i-- > 0;) {
        const Rule *rule = &rules[command].items[i];
        if (pattern_matches(rule->name_pattern, method->name) &&
            pattern_matches(rule->class_pattern, method->owner->name) &&
            strncmp(method->descriptor->text, rule->signature, strlen(rule->signature)) == 0)
            return rule->value;
    }
    return false;
}

bool compile_command_is_given(CompileCommand command)
{
    return rules[command].count > 0;
}

bool compile_command_excludes(const Method *method)
{
    return compile_command_matches(COMMAND_EXCLUDE, method) ||
           (compile_command_is_given(COMMAND_COMPILE_ONLY) && !compile_command_matches(COMMAND_COMPILE_ONLY, method));
}

Hash compile_commands_hash(void)
{
    Hash hash = {0};
    for (CompileCommand command = 0; command <= COMMAND_BLACKHOLE; command++) {
        VEC_EACH(rule, rules[command]) {
            hash = hash_extend(hash, (uint8_t[]){command, rule->value}, 2);
            hash = hash_extend_text(hash_extend_text(hash, rule->class_pattern), rule->name_pattern);
            hash = hash_extend_text(hash, rule->signature);
        }
    }
    return hash;
}

/* A copy of the next word, which is empty at the end of the line. A '#' at the start of a word begins a comment. */
static char *take_word(const char **cursor)
{
    *cursor += strspn(*cursor, SEPARATORS);
    size_t length = **cursor == '#' ? 0 : strcspn(*cursor, SEPARATORS);
    *cursor += length;
    return arena_printf(&arena, "%.*s", (int)length, *cursor - length);
}

static char *with_slashes(char *name)
{
    for (char *dot = name; (dot = strchr(dot, '.'));)
        *dot = '/';
    return name;
}

static bool has_inner_star(const char *pattern)
{
    const char *star = strchr(pattern + 1, '*');
    return star && star[1];
}

/* The parsers return what is wrong, or NULL. */
static const char *parse_method(const char **cursor, Rule *rule)
{
    char *class_name = take_word(cursor), *name;
    if (!*class_name)
        return "Method pattern missing from command";
    char *colons = strstr(class_name, "::");
    char *dot = memchr(class_name, '.', strcspn(class_name, "("));
    if (colons || dot) {
        name = colons ? colons + strlen("::") : dot + 1;
        *(colons ? colons : dot) = '\0';
    } else {
        name = take_word(cursor);
    }
    char *parenthesis = strchrnul(name, '(');
    char *signature = arena_printf(&arena, "%s", parenthesis);
    *parenthesis = '\0';
    if (!*signature && (*cursor)[strspn(*cursor, SEPARATORS)] == '(')
        signature = take_word(cursor);

    if (!*class_name || !*name || strpbrk(name, "./:;") || strpbrk(class_name, ":;(") ||
        (colons && strchr(class_name, '/')))
        return "Could not parse method pattern; write java.lang.String::indexOf or java/lang/String.indexOf";
    if (has_inner_star(class_name) || has_inner_star(name))
        return "Embedded * not allowed; it may start or end the name of the class or the method";
    if (strchr(signature, '*'))
        return "Wildcard * not allowed in signature; leave out the signature's end instead";
    *rule = (Rule){with_slashes(class_name), name, with_slashes(signature), true};
    return NULL;
}

static const char *parse_rule(const char *cursor, CompileCommand command)
{
    Rule rule;
    const char *error = parse_method(&cursor, &rule);
    if (error)
        return error;
    const char *word = take_word(&cursor);
    rule.value = strcasecmp(word, "false") != 0;
    if (!rule.value || strcasecmp(word, "true") == 0)
        word = take_word(&cursor);
    if (*word)
        return arena_printf(&arena, "Unrecognized text '%s' after the method pattern", word);
    VEC_PUSH(&arena, rules[command], rule);
    if (!is_quiet && command < COMMAND_COUNT) {
        fprintf(stdout, "CompileCommand: %s %s.%s%s bool %s = %s\n", command_names[command], rule.class_pattern,
                rule.name_pattern, rule.signature, command_names[command], rule.value ? "true" : "false");
        fflush(stdout);
    }
    return NULL;
}

static const char *parse_line(const char *cursor)
{
    const char *word = take_word(&cursor);
    if (!*word)
        return NULL;
    if (strcasecmp(word, "quiet") == 0) {
        is_quiet = true;
        return *take_word(&cursor) ? "Nothing may follow 'quiet'" : NULL;
    }
    if (strcasecmp(word, "PrintAssembly") == 0)
        return parse_rule(cursor, COMMAND_PRINT);
    for (CompileCommand command = 0; command < COMMAND_COUNT; command++)
        if (strcasecmp(word, command_names[command]) == 0)
            return parse_rule(cursor, command);
    return arena_printf(
        &arena,
        "Unrecognized option '%s'; kiln takes exclude, compileonly, inline, dontinline, blackhole, print and quiet",
        word);
}

static bool add_line(const char *line, const char *place)
{
    const char *error = parse_line(line);
    if (error)
        fprintf(stderr, "CompileCommand: An error occurred during parsing\nError: %s\n%s: '%s'\n", error, place, line);
    return !error;
}

bool compile_commands_add(const char *line)
{
    return add_line(line, "Line");
}

void compile_commands_forget(void)
{
    memset(rules, 0, sizeof rules);
    is_quiet = false;
}

bool compile_commands_add_list(CompileCommand command, const char *patterns)
{
    bool ok = true;
    for (const char *pattern; ok && *(pattern = take_word(&patterns));)
        ok = compile_commands_add(arena_printf(&arena, "%s,%s", command_names[command], pattern));
    return ok;
}

void compile_commands_add_filter(CompileCommand filter, const char *flag, const char *patterns)
{
    for (const char *pattern, *error; patterns && *(pattern = take_word(&patterns));)
        if ((error = parse_rule(strcmp(pattern, "*") == 0 ? "*::*" : pattern, filter)))
            exit_with_error("-XX:%s: '%s': %s", flag, pattern, error);
}

bool compile_commands_add_file(const char *path)
{
    char *rest = text_file_read(&arena, path, "CompileCommandFile");
    bool ok = rest != NULL;
    for (int number = 1; ok && rest; number++)
        for (char *line = strsep(&rest, "\n"); ok && line;) /* a carriage return also ends a command */
            ok = add_line(strsep(&line, "\r"), arena_printf(&arena, "Line %d of %s", number, path));
    return ok;
}
