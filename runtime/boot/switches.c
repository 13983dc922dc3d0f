/* The class library's questions about optional features of the VM. */
#include <math.h>

#include "runtime/jni/jni_bridge.h"
#include "vm/classfile/parser.h"
#include "vm/exception/exception.h"
#include "vm/flags/container.h"
#include "vm/flags/flags.h"

JVM_ENTRY jboolean JVM_IsPreviewEnabled(void)
{
    return preview_features_enabled;
}

JVM_ENTRY jboolean JVM_IsForeignLinkerSupported(void)
{
    return true;
}

JVM_ENTRY jboolean JVM_IsUseContainerSupport(void)
{
    return flags.UseContainerSupport;
}

JVM_ENTRY jboolean JVM_IsContainerized(void)
{
    ContainerLimits limits = container_limits();
    return isfinite(limits.memory_bytes) || isfinite(limits.processors);
}

/* Class data sharing is off: no archive is in use, and none is being written. */
JVM_ENTRY jint JVM_GetCDSConfigStatus(void)
{
    return 0;
}

JVM_ENTRY jboolean JVM_AOTEndRecording(UNUSED JNIEnv *env)
{
    return false;
}

/* Unless it is 0, this fixes the order of Set.of and Map.of, in which a replay must not differ from its recording. */
JVM_ENTRY jlong JVM_GetRandomSeedForDumping(void)
{
    return flags.RecordCompilation || flags.ReplayCompilation;
}

JVM_ENTRY void JVM_InitializeFromArchive(JNIEnv *env UNUSED, jclass c UNUSED) {}

JVM_ENTRY jboolean JVM_NeedsClassInitBarrierForCDS(JNIEnv *env UNUSED, jclass c UNUSED)
{
    return false;
}

/* libjava imports these, but calls them only while an archive is in use or being written. */
#define FOR_EACH_ARCHIVE_FUNCTION(X)     \
    X(DefineArchivedModules)             \
    X(DumpClassListToFile)               \
    X(DumpDynamicArchive)                \
    X(LogLambdaFormInvoker)              \
    X(LookupLambdaProxyClassFromArchive) \
    X(RegisterLambdaProxyClassForArchiving)

#define AS_REFUSAL(name)                                                                                       \
    JVM_ENTRY jobject JVM_##name(JNIEnv *env)                                                                  \
    {                                                                                                          \
        ENTER_VM(env);                                                                                         \
        throw_new(t, JAVA_LANG("UnsupportedOperationException"), "kiln has no class data sharing: %s", #name); \
        return NULL;                                                                                           \
    }
FOR_EACH_ARCHIVE_FUNCTION(AS_REFUSAL)
