#include "runtime/profiler/frame_names.h"

#include <string.h>

#include "vm/flags/flags.h"

/* A longer name is cut short. */
typedef struct {
    char text[1024];
    size_t length;
} Label;

static void add(Label *label, const char *text)
{
    for (; *text && label->length < sizeof label->text - 1; text++)
        label->text[label->length++] = *text == '/' ? '.' : *text;
    label->text[label->length] = '\0';
}

static void add_number(Label *label, uint32_t number)
{
    if (number >= 10)
        add_number(label, number / 10);
    add(label, (char[]){(char)('0' + number % 10), 0});
}

/* A hidden class goes without its address, so that the profiles of two runs can be compared. */
static void add_class(Label *label, const Class *c)
{
    if (class_is_array(c)) {
        add_class(label, c->component);
        return add(label, "[]");
    }
    add(label, c->name->text);
    const char *address = c->flags & CLASS_HIDDEN ? strrchr(label->text, '+') : NULL;
    if (address)
        label->text[label->length = (size_t)(address - label->text)] = '\0';
}

const Name *call_tree_class_name(CallTree *tree, const Class *c)
{
    Label label;
    label.length = 0;
    add_class(&label, c);
    return call_tree_name(tree, label.text, false);
}

static const Name *frame_name(CallTree *tree, CodePosition frame, bool with_line)
{
    Label label;
    label.length = 0;
    add_class(&label, frame.method->owner);
    add(&label, ".");
    add(&label, frame.method->name->text);
    int32_t line = with_line && frame.bci >= 0 ? method_line_number(frame.method, frame.bci) : -1;
    if (line >= 0) {
        add(&label, ":");
        add_number(&label, (uint32_t)line);
    }
    return call_tree_name(tree, label.text, false);
}

CallNode *call_tree_add_stack(CallTree *tree, const SampledStack *stack, bool top_has_line)
{
    CallNode *node = stack->missing ? call_tree_callee(tree, NULL, call_tree_name(tree, stack->missing, false)) : NULL;
    for (uint32_t i = stack->count; i-- > 0;)
        node = call_tree_callee(
            tree, node, frame_name(tree, stack->frames[i], flags.ProfileLineNumbers || (top_has_line && i == 0)));
    return node;
}
