/* The attributes that kiln knows (JVMS 4.7), and how the kept ones are stored. Any other attribute is skipped. */
#ifndef KILN_ATTRIBUTES_H
#define KILN_ATTRIBUTES_H
#include "vm/link/class.h"

typedef enum {
    ON_CLASS = 1 << 0,
    ON_FIELD = 1 << 1,
    ON_METHOD = 1 << 2,
    ON_CODE = 1 << 3,
    ON_COMPONENT = 1 << 4, /* of a record */
    ON_MEMBER = ON_CLASS | ON_FIELD | ON_METHOD,
    ON_DECLARATION = ON_MEMBER | ON_COMPONENT,
} AttributePlace;

enum {
    ATTRIBUTE_KEPT = 1 << 0,    /* attribute_find returns it */
    ATTRIBUTE_REPEATS = 1 << 1, /* may occur more than once; tables are then merged */
    ANY_LENGTH = -1,
};

/* The length is `fixed` bytes; or, if `entry` is not 0, a count of `fixed` bytes and that many entries. */
/* clang-format off */
/*    name                                  places          since fixed       entry  properties */
#define FOR_EACH_ATTRIBUTE(X) \
    X(Code,                                 ON_METHOD,      45,   ANY_LENGTH, 0,     0) \
    X(LineNumberTable,                      ON_CODE,        45,   2,          4,     ATTRIBUTE_KEPT | ATTRIBUTE_REPEATS) \
    X(LocalVariableTable,                   ON_CODE,        45,   2,          10,    ATTRIBUTE_KEPT | ATTRIBUTE_REPEATS) \
    X(LocalVariableTypeTable,               ON_CODE,        49,   2,          10,    ATTRIBUTE_REPEATS) \
    X(StackMapTable,                        ON_CODE,        50,   ANY_LENGTH, 0,     ATTRIBUTE_KEPT) \
    X(ConstantValue,                        ON_FIELD,       45,   ANY_LENGTH, 0,     ATTRIBUTE_KEPT) \
    X(Exceptions,                           ON_METHOD,      45,   2,          2,     ATTRIBUTE_KEPT) \
    X(MethodParameters,                     ON_METHOD,      45,   1,          4,     ATTRIBUTE_KEPT) \
    X(Signature,                            ON_DECLARATION, 49,   2,          0,     ATTRIBUTE_KEPT) \
    X(Synthetic,                            ON_MEMBER,      45,   0,          0,     ATTRIBUTE_REPEATS) \
    X(Deprecated,                           ON_MEMBER,      45,   0,          0,     ATTRIBUTE_REPEATS) \
    X(RuntimeVisibleAnnotations,            ON_DECLARATION, 49,   ANY_LENGTH, 0,     ATTRIBUTE_KEPT) \
    X(RuntimeInvisibleAnnotations,          ON_DECLARATION, 49,   ANY_LENGTH, 0,     0) \
    X(RuntimeVisibleTypeAnnotations,        ON_DECLARATION, 49,   ANY_LENGTH, 0,     ATTRIBUTE_KEPT) \
    X(RuntimeInvisibleTypeAnnotations,      ON_DECLARATION, 49,   ANY_LENGTH, 0,     0) \
    X(RuntimeVisibleParameterAnnotations,   ON_METHOD,      49,   ANY_LENGTH, 0,     ATTRIBUTE_KEPT) \
    X(RuntimeInvisibleParameterAnnotations, ON_METHOD,      49,   ANY_LENGTH, 0,     0) \
    X(AnnotationDefault,                    ON_METHOD,      49,   ANY_LENGTH, 0,     ATTRIBUTE_KEPT) \
    X(SourceFile,                           ON_CLASS,       45,   2,          0,     ATTRIBUTE_KEPT) \
    X(SourceDebugExtension,                 ON_CLASS,       45,   ANY_LENGTH, 0,     0) \
    X(InnerClasses,                         ON_CLASS,       45,   2,          8,     ATTRIBUTE_KEPT) \
    X(EnclosingMethod,                      ON_CLASS,       49,   4,          0,     ATTRIBUTE_KEPT) \
    X(BootstrapMethods,                     ON_CLASS,       51,   ANY_LENGTH, 0,     0) \
    X(NestHost,                             ON_CLASS,       55,   2,          0,     ATTRIBUTE_KEPT) \
    X(NestMembers,                          ON_CLASS,       55,   2,          2,     ATTRIBUTE_KEPT) \
    X(Record,                               ON_CLASS,       60,   ANY_LENGTH, 0,     ATTRIBUTE_KEPT) \
    X(PermittedSubclasses,                  ON_CLASS,       61,   2,          2,     ATTRIBUTE_KEPT)
/* clang-format on */

#define AS_ATTRIBUTE_KIND(name, ...) ATTRIBUTE_##name,
typedef enum __attribute__((packed)) { FOR_EACH_ATTRIBUTE(AS_ATTRIBUTE_KIND) ATTRIBUTE_UNKNOWN } AttributeKind;

typedef struct {
    const char *name;
    uint8_t places, since_version;
    int8_t fixed_bytes, entry_bytes;
    uint8_t properties;
} AttributeInfo;
extern const AttributeInfo attribute_info[ATTRIBUTE_UNKNOWN];

/* The attributes of one declaration, while the class file is being read. Only `present` needs initialising. */
typedef struct {
    uint32_t present; /* a bit for each kind */
    Bytes bytes[ATTRIBUTE_UNKNOWN];
} AttributeSet;

static inline Bytes attribute_set_get(const AttributeSet *set, AttributeKind kind)
{
    return set->present >> kind & 1 ? set->bytes[kind] : (Bytes){0};
}

static inline void attribute_set_remove(AttributeSet *set, AttributeKind kind)
{
    set->present &= ~(1U << kind);
}

AttributeKind attribute_kind_of(const Symbol *name);
/* Copies the kept attributes to metadata; NULL if there are none. */
const Attributes *attributes_keep(const Class *owner, const AttributeSet *set);
size_t attributes_size_bytes(const Attributes *attributes); /* they are one block, without pointers; takes NULL */
bool attributes_lie_within(const Attributes *attributes, size_t room_bytes); /* of a block read from a file */
Bytes attribute_get(const Attributes *attributes, AttributeKind kind);       /* attribute_find, by kind */
#endif
