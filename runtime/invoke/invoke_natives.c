/* The natives of java.lang.invoke, apart from those about MemberNames. */
#include "runtime/invoke/member_name.h"
#include "runtime/services.h"
#include "vm/exception/exception.h"
#include "vm/interp/call.h"
#include "vm/interp/vm_native.h"
#include "vm/link/known.h"
#include "vm/link/loader.h"

#define UNSUPPORTED JAVA_LANG("UnsupportedOperationException")

/* Serves the plain store too. Compiled code that relies on the old target is invalid before the new one shows. */
static Value set_call_site_target(Thread *t, Value *args)
{
    vm_mutex_lock(t, &hierarchy_lock);
    if (jit_hooks.call_site_changing)
        jit_hooks.call_site_changing(t, args[0].ref);
    Ref *target = &OBJECT_FIELD(Ref, args[0].ref, offsets.CallSite_target);
    __atomic_store_n(target, ref_encode(args[1].ref), __ATOMIC_SEQ_CST);
    card_mark(target);
    vm_mutex_unlock(&hierarchy_lock);
    return NO_VALUE;
}

/* registerNatives has nothing to bind, and getNamedCon no list of constants for the library to compare with its own. */
static Value do_nothing(UNUSED Thread *t, UNUSED Value *args)
{
    return NO_VALUE;
}

/* The library asks for this only if the VM has held arguments back, which vm/link/dynamic.c never does. */
static Value copy_out_bootstrap_arguments(Thread *t, UNUSED Value *args)
{
    throw_new(t, UNSUPPORTED, "kiln passes bootstrap arguments eagerly");
    return NO_VALUE;
}

/* Bytecode never calls a signature-polymorphic declaration itself; only reflection and JNI do. */
static Value refuse(Thread *t, const char *what)
{
    throw_new(t, UNSUPPORTED, "%s cannot be invoked reflectively", what);
    return NO_VALUE;
}

static Value refuse_invoke(Thread *t, UNUSED Value *args)
{
    return refuse(t, "MethodHandle.invoke");
}

static Value refuse_invoke_exact(Thread *t, UNUSED Value *args)
{
    return refuse(t, "MethodHandle.invokeExact");
}

static Value refuse_access_mode(Thread *t, UNUSED Value *args)
{
    return refuse(t, "VarHandle access mode methods");
}

/* clang-format off */
#define FOR_EACH_ACCESS_MODE(X) \
    X(get) X(set) X(getVolatile) X(setVolatile) \
    X(getAcquire) X(setRelease) X(getOpaque) X(setOpaque) \
    X(compareAndSet) X(compareAndExchange) X(compareAndExchangeAcquire) X(compareAndExchangeRelease) \
    X(weakCompareAndSetPlain) X(weakCompareAndSet) X(weakCompareAndSetAcquire) X(weakCompareAndSetRelease) \
    X(getAndSet) X(getAndSetAcquire) X(getAndSetRelease) X(getAndAdd) \
    X(getAndAddAcquire) X(getAndAddRelease) X(getAndBitwiseOr) X(getAndBitwiseOrRelease) \
    X(getAndBitwiseOrAcquire) X(getAndBitwiseAnd) X(getAndBitwiseAndRelease) X(getAndBitwiseAndAcquire) \
    X(getAndBitwiseXor) X(getAndBitwiseXorRelease) X(getAndBitwiseXorAcquire)
/* clang-format on */
#define AS_REFUSED_MODE(name) {"java/lang/invoke/VarHandle", #name, NULL, refuse_access_mode},

void invoke_natives_register(void)
{
    static const char owner[] = "java/lang/invoke/MethodHandleNatives";
    static const VmNativeEntry natives[] = {
        {owner, "registerNatives", NULL, do_nothing},
        {owner, "getNamedCon", NULL, do_nothing},
        {owner, "setCallSiteTargetNormal", NULL, set_call_site_target},
        {owner, "setCallSiteTargetVolatile", NULL, set_call_site_target},
        {owner, "copyOutBootstrapArguments", NULL, copy_out_bootstrap_arguments},
        {"java/lang/invoke/MethodHandle", "invoke", NULL, refuse_invoke},
        {"java/lang/invoke/MethodHandle", "invokeExact", NULL, refuse_invoke_exact},
    };
    static const VmNativeEntry access_modes[] = {FOR_EACH_ACCESS_MODE(AS_REFUSED_MODE)};
    vm_native_register(natives, COUNT_OF(natives));
    vm_native_register(access_modes, COUNT_OF(access_modes));
    member_name_natives_register();
}
