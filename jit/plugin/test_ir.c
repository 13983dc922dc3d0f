/* -XX:TestIR: runs cases in a VM that has booted, so that their names can be those of real classes. */
#include <string.h>
#include <unistd.h>

#include "jit/plugin/ir_cases.h"
#include "vm/events/events.h"
#include "vm/exception/exception.h"
#include "vm/interp/call.h"
#include "vm/link/known.h"
#include "vm/link/loader.h"

static Class *find_class(Thread *t, const char *name, size_t length)
{
    Method *getter = known_method(t, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
    Loader *loader = loader_of(t, java_call_static(t, getter, NULL).ref);
    Class *c = loader ? class_load(t, loader, symbol_intern(name, length)) : NULL;
    bool is_linked = c && class_link(t, c);
    exception_take(t);
    return is_linked ? c : NULL;
}

/* A member is Owner.name or Owner.name(I)V. The only objects with names are mirrors, which are pinned, so a collection
 * while a class loads harms no graph. */
static void *resolve(NameKind kind, const char *name, void *context)
{
    const char *dot = strchrnul(name, '.'), *descriptor = strchrnul(dot, '(');
    bool is_member = kind == NAME_FIELD || kind == NAME_METHOD;
    Class *c = is_member == (*dot == '.') ? find_class(context, name, (size_t)(dot - name)) : NULL;
    if (!c || !is_member)
        return c && kind == NAME_OBJECT ? (void *)c->mirror : c;
    Symbol *member = symbol_intern(dot + 1, (size_t)(descriptor - dot - 1));
    return kind == NAME_FIELD ? (void *)class_declared_field(c, member, NULL)
                              : class_declared_method(c, member, *descriptor ? symbol_of(descriptor) : NULL);
}

void ir_cases_run_and_exit(Thread *t, const char *path)
{
    CaseCounts counts = ir_cases_run(path, resolve, t);
    printf("%u passed, %u failed\n", counts.passed, counts.failed);
    EMIT(vm_end, 0);
    fflush(NULL);
    _exit(counts.failed ? 1 : 0);
}
