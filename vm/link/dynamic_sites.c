#include "vm/link/dynamic_sites.h"

#include "vm/base/metadata.h"
#include "vm/code/profile.h"
#include "vm/flags/flags.h"
#include "vm/link/dispatch.h"
#include "vm/link/dynamic_entries.h"
#include "vm/link/loader.h"

enum { PROFILE_COUNT = 1024, PROBES = 4 };

static SiteProfile profiles[PROFILE_COUNT];
static bool has_profiles;
static Method *_Atomic watcher;

/* The site's own profile, or else the one that it would displace. */
static SiteProfile *find_profile(Low site)
{
    uint32_t start = site * 0x9e3779b1U >> 16;
    SiteProfile *coldest = NULL;
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        SiteProfile *profile = &profiles[(start + probe) % PROFILE_COUNT];
        if (profile->site == site)
            return profile;
        if (!coldest || profile->count < coldest->count)
            coldest = profile;
    }
    return coldest;
}

SiteProfile site_profile(const Insn *call, Class *value_class)
{
    SiteProfile profile = *find_profile(LOW(call));
    atomic_thread_fence(memory_order_acquire);
    for (uint32_t i = 0; i < PROFILED_VALUES; i++) /* a site that it has displaced may have been writing still */
        if (profile.values[i] && !class_is_subtype(object_class(profile.values[i]), value_class))
            return (SiteProfile){0};
    return profile.site == LOW(call) ? profile : (SiteProfile){0};
}

void sites_visit_weak(RootVisitor *visit, void *context)
{
    for (SiteProfile *profile = profiles; has_profiles && profile < profiles + PROFILE_COUNT; profile++)
        for (uint32_t i = 0; i < PROFILED_VALUES; i++)
            if (profile->values[i])
                visit(&profile->values[i], context);
}

static void note_value(SiteProfile *profile, Object *value)
{
    for (uint32_t i = 0; i < PROFILED_VALUES; i++) {
        if (!profile->value_counts[i])
            profile->values[i] = value;
        if (profile->values[i] == value) {
            profile->value_counts[i]++;
            return;
        }
    }
    profile->has_more_values = true;
}

static bool has_cached_access(const Object *member, const Class *caller)
{
    const Object *cache = object_get_ref(member, reflection_fields.access_cache->offset);
    return cache && object_class(cache) == reflection_fields.weak_reference &&
           object_get_ref(cache, offsets.Reference_referent) == caller->mirror;
}

static void note_member(SiteProfile *profile, const MemberClass *member_class, const Object *member,
                        const Class *caller)
{
    bool override = OBJECT_FIELD(uint8_t, member, reflection_fields.override->offset);
    Object *accessor = object_get_ref(member, member_class->accessors[override]->offset);
    const Object *description = accessor_description(member_class, accessor);
    Shape shape = description ? OBJECT_FIELD(Shape, description, member_class->shape->offset) : 0;
    bool has_access = override || shape_part(shape, SHAPE_IS_OPEN) || has_cached_access(member, caller) ||
                      member_is_plainly_accessible(member_class, member, caller);
    profile->saw_override[override] = true;
    profile->unprepared_count += !accessor || !has_access;
    if (!accessor)
        return;
    note_value(profile, accessor);
    profile->saw_shapeless |= !description;
    if (description && !profile->has_shape) {
        profile->shape = shape;
        profile->has_shape = true;
    }
    profile->varying |= description ? shape ^ profile->shape : 0;
}

/* Comes only from a caller that has a profile. */
static void watch(const Method *caller, const Insn *call, const Value *args)
{
    if (!args[0].ref)
        return;
    SiteProfile *profile = find_profile(LOW(call));
    if (profile->site != LOW(call)) {
        *profile = (SiteProfile){.site = LOW(call)};
        has_profiles = true;
    }
    profile->count++;
    const MemberClass *member_class = member_class_of(object_class(args[0].ref));
    if (!member_class) {
        note_value(profile, args[0].ref);
        return;
    }
    note_member(profile, member_class, args[0].ref, caller->owner);
    if (member_class == &reflection_fields.method) /* the receiver of the call that the Method makes */
        profile_record_type(profile_cell(caller, call), args[1].ref);
}

bool method_uses_member(const Method *method)
{
    const Class *owner = method->owner;
    if (!(method->flags & METHOD_CALLER_SENSITIVE) || !(method->flags & METHOD_FORCE_INLINE) ||
        owner->loader != boot_loader)
        return false;
    return owner->name == SYM(REFLECT_METHOD) || owner->name == SYM(REFLECT_CONSTRUCTOR) ||
           owner->name == SYM(REFLECT_FIELD);
}

static Method *the_watcher(void)
{
    if (!watcher) {
        low_reflection.watch = watch;
        Method *made = METADATA_NEW(Method, 1), *none = NULL;
        made->access = ACC_PUBLIC; /* not static, so that the caller checks the receiver for null */
        made->slot_entry = metadata_copy(&(Insn){.handler = LOW(op_call_out_watch)}, sizeof(Insn));
        atomic_compare_exchange_strong(&watcher, &none, made);
    }
    return watcher;
}

/* The handles that the JDK itself calls are constants, or serve so many callers that a profile would say nothing. */
Method *site_watcher_for(const Method *caller, const Method *resolved)
{
    bool calls_handle = resolved->flags & METHOD_SIGNATURE_POLYMORPHIC && caller->owner->loader != boot_loader;
    return flags.UseCompiler && (calls_handle || method_uses_member(resolved)) ? the_watcher() : NULL;
}

bool site_is_watched(const Insn *call, const InsnInfo *info)
{
    bool names_method = info->variant < VARIANT_VIRTUAL || info->variant == VARIANT_APPENDIX;
    return names_method && watcher && (Low)call->x == LOW(watcher);
}
