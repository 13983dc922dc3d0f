#include "vm/verify/verify.h"

#include "vm/classfile/bytecodes.h"
#include "vm/exception/exception.h"

bool verify_class(Thread *t, Class *c)
{
    for (const Method *method = c->methods; method < c->methods + c->method_count; method++) {
        for (uint32_t bci = 0, length; bci < method->bytecode_length; bci += length) {
            if (!(length = bytecode_length_at(method->bytecode, method->bytecode_length, bci))) {
                throw_new(t, JAVA_LANG("VerifyError"), "Bad instruction");
                return false;
            }
        }
    }
    return true;
}
