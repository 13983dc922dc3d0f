/* Reads a graph in three sweeps over its lines: names, then operands and edges, then the order of predecessors. */
#include "jit/ir/text.h"

#include <errno.h>
#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "jit/ir/simplify.h"

/* What reads a state recurs through its callers and virtual objects. */
enum { MOST_NESTING = 1000 };

typedef struct {
    VEC(char *) words; /* those after the label, or after the operation */
    uint32_t number;
    Block *block;
    Node *node; /* NULL for a label */
} Line;

typedef struct {
    Graph *graph;
    NameResolver *resolve;
    void *context;
    struct hsearch_data names; /* of values, which start with %, and of blocks */
    uint32_t line_number;
    const char *error; /* the first */
} Parser;

static void *fail(Parser *p, const char *problem, const char *word)
{
    if (!p->error)
        p->error = arena_printf(p->graph->arena, "line %u: %s `%s`", p->line_number, problem, word);
    return NULL;
}

static void define_name(Parser *p, char *name, void *meaning)
{
    ENTRY *entry;
    if (!hsearch_r((ENTRY){name, meaning}, ENTER, &entry, &p->names) || entry->data != meaning)
        fail(p, "second definition of", name);
}

static void *find_name(Parser *p, char *name)
{
    ENTRY *entry;
    return hsearch_r((ENTRY){.key = name}, FIND, &entry, &p->names) ? entry->data : fail(p, "undefined name", name);
}

static Block *find_block(Parser *p, char *name)
{
    return *name == '%' ? fail(p, "not a block:", name) : find_name(p, name);
}

static void *resolve_name(Parser *p, NameKind kind, const char *name)
{
    void *meaning = p->resolve(kind, name, p->context);
    return meaning ? meaning : fail(p, "cannot resolve", name);
}

static int find_word(Parser *p, const char *const *words, size_t count, const char *word)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] && strcmp(words[i], word) == 0)
            return (int)i;
    fail(p, "unknown word", word);
    return 0;
}
#define FIND_WORD(p, words, word) find_word(p, words, COUNT_OF(words), word)

/* What follows the prefix, or NULL. */
static char *after(char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

static int64_t parse_integer(Parser *p, const char *word)
{
    char *end;
    errno = 0;
    int64_t number = strtoll(word, &end, 10);
    if (end == word || *end)
        fail(p, "not a number:", word);
    if (errno == ERANGE)
        fail(p, "too large a number:", word);
    return number;
}

static Node *parse_integer_constant(Parser *p, IrType type, const char *word)
{
    int64_t number = parse_integer(p, word);
    return type == TYPE_I32 && number != (int32_t)number ? fail(p, "too large for an i32, and without an L:", word)
                                                         : graph_constant(p->graph, type, number);
}

static Node *parse_number(Parser *p, char *word)
{
    char *suffix = word + strlen(word) - 1, *nan_bits = after(word, "nan:");
    IrType type = *suffix == 'L' ? TYPE_I64 : *suffix == 'F' ? TYPE_F32 : *suffix == 'D' ? TYPE_F64 : TYPE_I32;
    if (type != TYPE_I32)
        *suffix = '\0';
    if (ir_type_is_integer(type))
        return parse_integer_constant(p, type, word);
    char *end;
    Value value = {0};
    if (nan_bits)
        value.bits = strtoull(nan_bits, &end, 16);
    else if (type == TYPE_F32)
        value.f = strtof(word, &end);
    else
        value.d = strtod(word, &end);
    if (nan_bits && (type == TYPE_F32 ? value.bits > UINT32_MAX || !isnan(value.f) : !isnan(value.d)))
        return fail(p, "not the bits of a NaN:", word);
    return end == word || *end ? fail(p, "not a number:", word) : graph_constant(p->graph, type, value.j);
}

static Node *parse_operand(Parser *p, char *word)
{
    if (!*word)
        return fail(p, "missing operand", word);
    if (*word == '%')
        return find_name(p, word);
    if (*word == '@')
        return graph_object(p->graph, resolve_name(p, NAME_OBJECT, word + 1));
    if (after(word, "class:"))
        return graph_class(p->graph, resolve_name(p, NAME_CLASS, after(word, "class:")));
    if (strcmp(word, "null") == 0)
        return graph_object(p->graph, NULL);
    return strcmp(word, "_") == 0 ? NULL : parse_number(p, word);
}

static void parse_range(Parser *p, Node *node, char *text)
{
    char *dots = strstr(text, "..");
    if (!dots) {
        fail(p, "not a range:", text);
        return;
    }
    *dots = '\0';
    node->range =
        arena_copy(p->graph->arena, &(Range){parse_integer(p, text), parse_integer(p, dots + 2)}, sizeof(Range));
    if (node->range->min > node->range->max)
        fail(p, "an empty range from", text);
}

/* The rest of a word with this prefix, which must be for an attribute that the operation has; or NULL. */
static char *attribute_after(Parser *p, const Node *node, char *word, const char *prefix, uint16_t attribute)
{
    char *rest = after(word, prefix);
    if (rest && !(op_info[node->op].attributes & attribute))
        fail(p, "not for this operation:", word);
    return rest;
}

/* Returns false for a word that is no attribute. */
static bool parse_attribute(Parser *p, Node *node, char *word)
{
    if (after(word, "number="))
        node->number = parse_integer(p, after(word, "number="));
    else if (attribute_after(p, node, word, "condition=", HAS_CONDITION))
        node->condition = FIND_WORD(p, ir_condition_names, after(word, "condition="));
    else if (attribute_after(p, node, word, "kind=", HAS_KIND))
        node->kind = FIND_WORD(p, ir_kind_names, after(word, "kind="));
    else if (after(word, "order="))
        node->order = FIND_WORD(p, ir_order_names, after(word, "order="));
    else if (attribute_after(p, node, word, "reason=", HAS_REASON))
        node->reason = FIND_WORD(p, reason_names, after(word, "reason="));
    else if (attribute_after(p, node, word, "class=", HAS_CLASS))
        node->klass = resolve_name(p, NAME_CLASS, after(word, "class="));
    else if (attribute_after(p, node, word, "field=", HAS_FIELD))
        node->field = resolve_name(p, NAME_FIELD, after(word, "field="));
    else if (attribute_after(p, node, word, "method=", HAS_METHOD))
        node->method = resolve_name(p, NAME_METHOD, after(word, "method="));
    else if (after(word, "state="))
        node->state = parse_operand(p, after(word, "state="));
    else if (after(word, "type="))
        node->ref_type.klass = resolve_name(p, NAME_CLASS, after(word, "type="));
    else if (after(word, "range="))
        parse_range(p, node, after(word, "range="));
    else if (strcmp(word, "flag") == 0)
        node->flag = true;
    else if (strcmp(word, "exact") == 0)
        node->ref_type.is_exact = true;
    else if (strcmp(word, "non_null") == 0)
        node->ref_type.is_non_null = true;
    else if (strcmp(word, "is_null") == 0)
        node->ref_type.is_null = true;
    else
        return false;
    return true;
}

static void fill_node(Parser *p, Line *line)
{
    Node *node = line->node;
    node->inputs = ARENA_NEW(p->graph->arena, Node *, line->words.count);
    bool in_successors = false;
    VEC_EACH(word, line->words) {
        Block *successor = in_successors ? find_block(p, *word) : NULL;
        if (successor)
            block_connect(p->graph, line->block, successor);
        else if (strcmp(*word, "->") == 0)
            in_successors = true;
        else if (!parse_attribute(p, node, *word))
            node->inputs[node->input_count++] = parse_operand(p, *word);
    }
    if (in_successors && !node_has(node, OP_TERMINATOR))
        fail(p, "only a terminator has successors, not", op_info[node->op].text);
    if (node_is_allocation(node))
        node->ref_type = (RefType){.klass = node->klass, .is_exact = true, .is_non_null = true};
}

static float parse_frequency(Parser *p, const char *word)
{
    char *end;
    float frequency = strtof(word, &end);
    if (end == word || *end || !isfinite(frequency) || signbit(frequency))
        fail(p, "not a frequency:", word);
    return frequency;
}

/* Predecessors that the label does not list stay in the order of their edges. */
static void fill_block(Parser *p, Line *line)
{
    Block **predecessors = line->block->predecessors.items;
    uint32_t listed = 0, count = line->block->predecessors.count;
    VEC_EACH(word, line->words) {
        if (after(*word, "frequency=")) {
            line->block->frequency = parse_frequency(p, after(*word, "frequency="));
        } else if (strcmp(*word, "<-") != 0) {
            Block *block = find_block(p, *word);
            uint32_t i = listed;
            while (i < count && predecessors[i] != block)
                i++;
            if (i == count) {
                fail(p, "no edge comes from", *word);
                return;
            }
            predecessors[i] = predecessors[listed];
            predecessors[listed++] = block;
        }
    }
}

static Node *declare_node(Parser *p, char *operation)
{
    const char *name = strsep(&operation, ".");
    IrType type = operation ? FIND_WORD(p, ir_type_names, operation) : TYPE_VOID;
    for (int op = 0; op < IR_OP_COUNT; op++)
        if (strcmp(op_info[op].text, name) == 0 && op != IR_CONSTANT && op != IR_CLASS) /* these are operands */
            return node_new(p->graph, op, type, 0, NULL);
    return fail(p, "unknown operation", name);
}

/* `line` has its words, and the block of the line before. */
static void declare_line(Parser *p, Line *line)
{
    char **words = line->words.items, *colon = words[0] + strlen(words[0]) - 1;
    bool has_name = *words[0] == '%' && line->words.count > 2 && strcmp(words[1], "=") == 0;
    uint32_t taken = has_name ? 3 : 1;
    line->words.items += taken;
    line->words.count -= taken;
    if (*colon == ':' && *words[0] != '%') {
        *colon = '\0';
        line->block = line->block ? block_new(p->graph) : p->graph->blocks.items[0];
        define_name(p, words[0], line->block);
    } else if (!line->block) {
        fail(p, "expected a label before", words[0]);
    } else {
        line->node = declare_node(p, words[taken - 1]);
        if (has_name)
            define_name(p, words[0], line->node);
        if (line->node && !node_has(line->node, OP_FLOATS))
            node_append(line->block, line->node);
    }
}

/* Returns the depth of the floating nodes from here on. Virtual objects may form a cycle, but callers may not. `depths`
 * has, by node id, what is known so far. */
static uint32_t measure_nesting(Parser *p, const Node *node, uint32_t above, uint32_t *depths)
{
    if (!node || !node_has(node, OP_FLOATS) || p->error)
        return 0;
    if (!depths[node->id] && above < MOST_NESTING) {
        uint32_t below = 0, callers = 0;
        depths[node->id] = 1;
        for (uint32_t i = 0; i <= node->input_count; i++) {
            uint32_t depth = measure_nesting(p, i ? node->inputs[i - 1] : node->state, above + 1, depths);
            below = depth > below ? depth : below;
        }
        for (const Node *caller = node->state; caller && callers <= MOST_NESTING; caller = caller->state)
            callers++;
        depths[node->id] += callers > below ? callers : below;
    }
    if (above + depths[node->id] >= MOST_NESTING)
        fail(p, "a cycle of callers, or nesting 1000 deep, in", op_info[node->op].text);
    return depths[node->id];
}

/* What would break graph_order_blocks, or graph_verify, before the latter could say so. */
static void check_node(Parser *p, const Line *line, uint32_t *depths)
{
    if (line->node->op == IR_PHI && line->node->input_count != line->block->predecessors.count)
        fail(p, "one input for each predecessor is needed by", "phi");
    measure_nesting(p, line->node, 0, depths);
}

Graph *graph_parse(Arena *arena, const char *text, NameResolver *resolve, void *context, const char **error)
{
    Parser p = {.graph = graph_new(arena), .resolve = resolve, .context = context};
    p.line_number = (uint32_t)strspn(text, "\n"); /* a case of a long file starts with many */
    text += p.line_number;
    CHECK(hcreate_r(strlen(text) / 2 + 1, &p.names));
    VEC(Line) lines = {0};
    for (char *rest = arena_copy(arena, text, strlen(text) + 1); rest && !p.error;) {
        Line line = {.number = ++p.line_number, .block = lines.count ? VEC_LAST(lines).block : NULL};
        char *position, *word = strtok_r(strsep(&rest, "\n"), " \t", &position);
        for (; word && *word != '#'; word = strtok_r(NULL, " \t", &position))
            VEC_PUSH(arena, line.words, word);
        if (line.words.count) {
            declare_line(&p, &line);
            VEC_PUSH(arena, lines, line);
        }
    }
    VEC_EACH(line, lines) {
        p.line_number = line->number;
        if (line->node && !p.error)
            fill_node(&p, line);
    }
    uint32_t *depths = ARENA_NEW(arena, uint32_t, p.graph->node_count);
    for (Line *line = lines.items; line < lines.items + lines.count && !p.error; line++) {
        p.line_number = line->number;
        if (line->node)
            check_node(&p, line, depths);
        else
            fill_block(&p, line);
    }
    hdestroy_r(&p.names);
    *error = p.error;
    return p.error ? NULL : p.graph;
}
