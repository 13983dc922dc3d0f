/* The view's answers about the heap. Objects need no names: a compilation that follows a record reaches them by the
 * same reads in the same order, so a number does. Only those in the profile of a reflective site come from nowhere. */
#include <string.h>

#include "jit/replay/viewer.h"
#include "vm/link/dispatch.h"
#include "vm/link/dynamic.h"
#include "vm/link/loader.h"
#include "vm/link/mirror.h"

static uint64_t number_of(View *view, const Object *object)
{
    TableEntry *entry = table_enter(&view->objects, (uintptr_t)object);
    if (!entry->number)
        entry->number = view->objects.count;
    return entry->number;
}

uint64_t view_hint_of_object(View *view, Question question, const Object *about, uint64_t answer_now)
{
    return view_uses_names(view) ? view_answer(view, question, number_of(view, about), answer_now) : answer_now;
}

bool view_is_set(View *view, const Object *holder, uint32_t offset, bool is_set)
{
    if (!view_uses_names(view))
        return is_set;
    return view_agree(view, ASK_IS_SET, number_of(view, holder) << 32 | offset, is_set, FIT_NOT_YET,
                      object_class(holder)->name->text);
}

Object *view_reference(View *view, const Object *holder, uint32_t offset)
{
    Object *value = object_get_ref(holder, offset);
    atomic_thread_fence(memory_order_acquire); /* the object that it points at may be new */
    return view_is_set(view, holder, offset, value) ? value : NULL;
}

/* Their objects describe code and layouts. */
static bool is_machinery(const Class *c)
{
    static const char *const prefixes[] = {
        "java/lang/invoke/",
        "java/lang/reflect/",
        "java/lang/StringConcat",
        "java/util/concurrent/atomic/",
        "java/util/stream/StreamOpFlag",
        "jdk/internal/reflect/",
        "jdk/internal/foreign/layout/",
    };
    if (strstr(c->name->text, "BoundMethodHandle$") || strstr(c->name->text, "$$Lambda")) /* hold what callers gave */
        return false;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(c->name->text, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return c == known.Class || c->access & ACC_ENUM;
}

/* What the JDK sets up for itself is public, unless it is a random seed, a time or an address, and so varies. */
bool field_is_public(const Field *field, const Object *holder)
{
    const Class *owner = field->owner;
    if (owner->loader != boot_loader)
        return field->kind == KIND_BOOLEAN;
    if (!(field->access & ACC_STATIC))
        return field->kind == KIND_BOOLEAN || field->name == SYM("ordinal") || field->name == SYM("coder") ||
               (is_machinery(owner) && field->name != SYM("hash") && field != reflection_fields.callee_method);
    int64_t number = field->kind == KIND_LONG ? OBJECT_FIELD(int64_t, holder, field->offset) : 0;
    return owner->name != SYM("java/util/ImmutableCollections") && number == (int32_t)number;
}

bool view_is_recorded(const View *view)
{
    return view_uses_names(view) || (view && view->hides_values);
}

bool view_may_fold_private(View *view, bool is_worth_it)
{
    if (!view || !view->hides_values)
        return true;
    return view->has_values |= is_worth_it;
}

static uint64_t name_of_accessor(const MemberClass *member_class, Object *accessor)
{
    const Object *description = accessor_description(member_class, accessor);
    const Object *root = description ? object_get_ref(description, member_class->root->offset) : NULL;
    return root ? name_of_class(mirror_class(object_get_ref(root, member_class->clazz->offset))) : 0;
}

/* An accessor is named by its member, and a handle by its class and, if it has one, its target. */
static uint64_t name_of_value(const SeenValue *seen)
{
    const ReflectionFields *fields = &reflection_fields;
    Class *c = object_class(seen->value);
    uint64_t name = mix(name_of_class(c), (uint64_t)seen->slot);
    const MemberClass *member_classes[] = {&fields->method, &fields->constructor, &fields->field};
    for (size_t i = 0; i < COUNT_OF(member_classes); i++)
        if (c == member_classes[i]->accessor_class)
            return mix(name, name_of_accessor(member_classes[i], seen->value));
    const Field *field = class_lookup_field(c, SYM("member"), SYM("Ljava/lang/invoke/MemberName;"));
    const Object *member = field ? object_get_ref(seen->value, field->offset) : NULL;
    const Object *target = member ? object_get_ref(member, offsets.MemberName_method) : NULL;
    return target ? mix(name, method_name_key(name_of_method(dynamic_resolved_method(target)))) : name;
}

typedef struct {
    View *view;
    uint64_t subject; /* moves on with each answer */
} SiteAnswers;

static uint64_t settle(SiteAnswers *site, uint64_t answer_now)
{
    return view_answer(site->view, ASK_SITE, site->subject++, answer_now);
}

#define SETTLE(place) ((place) = (__typeof__(place))settle(site, (uint64_t)(place)))

/* Of several with one name, each is taken once, commonest first. */
static void settle_value(SiteAnswers *site, SeenValue *seen, const SiteProfile *live, uint64_t *live_names,
                         uint32_t index)
{
    uint64_t name = settle(site, live_names[index]);
    seen->value = NULL;
    for (uint32_t i = 0; i < live->value_count && !seen->value; i++) {
        if (live_names[i] == name) {
            seen->value = live->values[i].value;
            live_names[i] = 0;
        }
    }
    uint64_t both = settle(site, (uint64_t)seen->count << 32 | (uint32_t)seen->slot << 1 | seen->saw_other_receivers);
    seen->count = (uint32_t)(both >> 32);
    seen->slot = (int32_t)both >> 1;
    seen->saw_other_receivers = both & 1;
    ClassName receiver = settle(site, seen->receiver_class ? name_of_class(mirror_class(seen->receiver_class)) : 0);
    const Class *c = receiver ? class_named(receiver, site->view->loader) : NULL;
    seen->receiver_class = c ? c->mirror : NULL;
}

SiteProfile view_site_profile(View *view, const Method *method, uint32_t index, Class *value_class)
{
    const SiteProfile live = site_profile(&method->code->insns[index], value_class);
    if (!view_uses_names(view))
        return live;
    SiteProfile profile = live;
    view->selects_by_type = true;
    SiteAnswers *site = &(SiteAnswers){view, mix(method_name_key(name_of_method(method)), index)};
    SETTLE(profile.count);
    SETTLE(profile.value_count);
    SETTLE(profile.has_more_values);
    SETTLE(profile.saw_override[false]);
    SETTLE(profile.saw_override[true]);
    SETTLE(profile.has_shape);
    SETTLE(profile.saw_shapeless);
    SETTLE(profile.unprepared_count);
    SETTLE(profile.shape);
    SETTLE(profile.varying);
    uint64_t live_names[PROFILED_VALUES] = {0};
    for (uint32_t i = 0; i < live.value_count; i++)
        live_names[i] = name_of_value(&live.values[i]) | 1;
    profile.value_count = profile.value_count <= PROFILED_VALUES ? profile.value_count : 0;
    for (uint32_t i = 0; i < profile.value_count; i++)
        settle_value(site, &profile.values[i], &live, live_names, i);
    return profile;
}

bool view_has_values(View *view, const SeenValue *values, uint32_t count)
{
    for (const SeenValue *seen = values; seen < values + count; seen++) {
        if (!seen->value) {
            view_note_misfit(view, FIT_NOT_YET, "has not seen one of its members or handles", "a reflective call");
            return false;
        }
    }
    return true;
}
