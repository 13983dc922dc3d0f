/* A class file, defined by a loader of its own: parsed, linked, verified, and translated into register code. */
// covers: vm/classfile/ vm/verify/ vm/code/(translate|operand_stack|live)
#include "tests/parsers/booted_vm.h"
#include "tests/parsers/target.h"
#include "vm/code/liveness.h"
#include "vm/exception/exception.h"
#include "vm/link/loader.h"

static JNIEnv *env;
static jclass loader_class, linkage_error, security_exception;
static jmethodID loader_constructor;

void target_start(void)
{
    env = vm_boot("-Xint");
    loader_class = (*env)->FindClass(env, "java/security/SecureClassLoader");
    loader_constructor = (*env)->GetMethodID(env, loader_class, "<init>", "()V");
    linkage_error = (*env)->FindClass(env, "java/lang/LinkageError");
    security_exception = (*env)->FindClass(env, "java/lang/SecurityException");
}

static bool translate(Thread *t, Method *method)
{
    RegisterCode *code = register_code_of(t, method);
    if (!code) {
        CHECK(exception_pending_is(t, JAVA_LANG("InternalError"))); /* a stated limit */
        exception_take(t);
        return false;
    }
    /* If a path could read a slot that nothing has written, the collector would follow garbage. */
    SCOPED_ARENA(arena);
    Kind *kinds = ARENA_NEW(&arena, Kind, code->slot_count);
    liveness_before(code, 0, kinds);
    for (uint32_t slot = 0; slot < code->slot_count; slot++)
        CHECK(kinds[slot] == KIND_NONE ||
              (slot < method->arg_count && kinds[slot] == kind_widened(method->arg_kinds[slot])));
    return true;
}

static bool link_and_translate(jclass handle)
{
    ENTER_VM(env);
    Class *c = mirror_class(jni_object(handle));
    bool is_accepted = class_link(t, c);
    for (Method *method = c->methods; is_accepted && method < c->methods + c->method_count; method++)
        is_accepted = !method->bytecode || translate(t, method);
    return is_accepted;
}

bool target_take(const uint8_t *bytes, size_t size_bytes)
{
    (*env)->PushLocalFrame(env, 4);
    jobject loader = (*env)->NewObject(env, loader_class, loader_constructor);
    CHECK(loader);
    jclass defined = (*env)->DefineClass(env, NULL, loader, (const jbyte *)bytes, (jsize)size_bytes);
    bool is_accepted = defined && link_and_translate(defined);
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    CHECK(!thrown || (*env)->IsInstanceOf(env, thrown, linkage_error) ||
          (*env)->IsInstanceOf(env, thrown, security_exception));
    (*env)->PopLocalFrame(env, NULL);
    return is_accepted;
}

/* Roughly: all that hangs on it is where mutations go. */
static size_t end_of_pool(const uint8_t *bytes, size_t size_bytes)
{
    static const uint8_t operand_bytes[256] = {
        [CONSTANT_CLASS] = 2,         [CONSTANT_STRING] = 2, [CONSTANT_METHOD_TYPE] = 2,
        [CONSTANT_METHOD_HANDLE] = 3, [CONSTANT_LONG] = 8,   [CONSTANT_DOUBLE] = 8};
    size_t at = 10;
    for (uint32_t index = 1; at + 3 < size_bytes && index < read_u2(bytes + 8); index++) {
        index += operand_bytes[bytes[at]] == 8;
        at += 1U + (bytes[at] == CONSTANT_UTF8 ? 2U + read_u2(bytes + at + 1) : operand_bytes[bytes[at]] ?: 4U);
    }
    return at;
}

size_t mutate(uint8_t *bytes, size_t size_bytes, size_t most_bytes) __asm__("LLVMFuzzerMutate") __attribute__((weak));
size_t mutate_class(uint8_t *bytes, size_t size_bytes, size_t most_bytes,
                    unsigned random) __asm__("LLVMFuzzerCustomMutator");

/* Most of a class file is text, and most changes of length spoil it. So most mutations change a few bytes in place
 * after the pool, where the code and the stack maps are. */
size_t mutate_class(uint8_t *bytes, size_t size_bytes, size_t most_bytes, unsigned random)
{
    enum { WINDOW_BYTES = 6 };
    size_t start = end_of_pool(bytes, size_bytes);
    if (random % 4 == 0 || start + WINDOW_BYTES >= size_bytes)
        return mutate(bytes, size_bytes, most_bytes);
    mutate(bytes + start + random / 4 % (size_bytes - WINDOW_BYTES - start), WINDOW_BYTES, WINDOW_BYTES);
    return size_bytes;
}
