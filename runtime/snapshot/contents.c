/* What the boot snapshot leaves out of the classes of initialized_classes.c, and which other classes it holds. */
#include <string.h>

#include "runtime/snapshot/internal.h"

/* Static fields of listed classes that go back to zero. */
const NameList forgotten_fields[] = {
    {"java/lang/System", "in out err initialIn initialErr props lineSeparator notSupportedJnuEncoding"},
    {"java/lang/ClassLoader", "scl"},
    {"java/lang/ref/SoftReference", "clock"},
    {"java/lang/reflect/AccessibleObject", "printStackWhenAccessFails printStackPropertiesSet"},
    {"java/nio/charset/Charset", "defaultCharset cache1 cache2"},
    {"java/util/Locale", "defaultLocale defaultDisplayLocale defaultFormatLocale"},
    {"jdk/internal/loader/BootLoader", "JAVA_HOME"}, /* only for a JDK that is not an image */
    {"jdk/internal/loader/ClassLoaders", "BOOT_LOADER.resourceCache PLATFORM_LOADER.resourceCache"},
    {"jdk/internal/misc/VM", "initLevel savedProps directMemory pageAlignDirectMemory"},
    {"jdk/internal/reflect/ReflectionFactory", "config"},
    {0},
};

/* Collections in listed classes that are cleared. */
const NameList emptied_fields[] = {
    {"java/net/URL", "handlers"},
    {"jdk/internal/loader/BootLoader", "NATIVE_LIBS.libraries"},
    {"jdk/internal/loader/ClassLoaders", "PLATFORM_LOADER.parallelLockMap"},
    {"jdk/internal/loader/NativeLibraries", "loadedLibraryNames"},
    {0},
};

/* These take the count of processors, and a new salt for the order of sets and maps. */
const NameList refreshing_methods[] = {
    {"java/util/concurrent/ConcurrentHashMap", "runtimeSetup"},
    {"java/util/ImmutableCollections", "<clinit>"},
    {0},
};

/* The listed classes whose initialisers may use a class that is reset. What the first two get from it is forgotten, and
 * eligibility.c rules out the options that would change it for the others. */
static const char mended_classes[] =
    "jdk/internal/loader/BootLoader jdk/internal/loader/ClassLoaders java/lang/runtime/SwitchBootstraps "
    "sun/util/locale/BaseLocale";

/* Read by code that every run goes through again, or that caches nothing in a listed class. */
static const char properties_of_each_run[] =
    "java.class.path java.home java.security.manager java.system.class.loader line.separator stderr.encoding "
    "stdout.encoding sun.jnu.encoding user.timezone";

/* The packages whose classes are dormant in the snapshot, by module. A slash at the end takes those below too. */
static const NameList stocked_packages[] = {
    {"java.base",
     "java/io java/lang/ java/math java/net java/nio/ java/security java/text/ java/time/ java/util/ "
     "jdk/internal/access jdk/internal/classfile/impl jdk/internal/constant jdk/internal/event jdk/internal/jimage "
     "jdk/internal/loader jdk/internal/logger jdk/internal/math jdk/internal/misc jdk/internal/module jdk/internal/ref "
     "jdk/internal/reflect jdk/internal/util/ jdk/internal/vm sun/invoke/ sun/launcher sun/net sun/net/www "
     "sun/net/www/protocol/file sun/net/www/protocol/jar sun/net/www/protocol/jrt sun/nio/ch sun/nio/fs sun/reflect/ "
     "sun/security/jca sun/util/calendar sun/util/cldr sun/util/locale/ sun/util/logging sun/util/resources"},
    {"java.logging", "java/util/logging sun/util/logging/internal"},
    {0},
};

/* Whether `text` is among the words; or starts with one that ends in a slash, or would with a slash of its own. */
static bool words_have(const char *words, const char *text)
{
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] == ' ')) {
        bool is_tree = words[length - 1] == '/';
        size_t stem = length - is_tree;
        if (strncmp(words, text, stem) == 0 && (!text[stem] || (is_tree && text[stem] == '/')))
            return true;
    }
    return false;
}

bool class_is_listed(const Class *c)
{
    for (const NameList *list = initialized_classes; list->owner && c->loader == boot_loader; list++)
        if (symbol_is(c->package, list->owner) && words_have(list->names, c->name->text + c->package->length + 1))
            return true;
    return false;
}

bool class_is_mended(const Class *c)
{
    return words_have(mended_classes, c->name->text);
}

bool class_is_stocked(const char *module, const char *package)
{
    for (const NameList *list = stocked_packages; list->owner; list++)
        if (strcmp(module, list->owner) == 0)
            return words_have(list->names, package);
    return false;
}

bool property_is_read_in_each_run(const char *key)
{
    return words_have(properties_of_each_run, key);
}
