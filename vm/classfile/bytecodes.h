/* The instruction set of the class file (JVMS chapter 6). */
#ifndef KILN_BYTECODES_H
#define KILN_BYTECODES_H
#include "vm/base/base.h"

/* Name, opcode, length (0 if it varies), and the stack effect as "popped>pushed" over I, J, F, D and L, deepest first.
 * The effect is "" where it depends on the operands or on the stack. */
/* clang-format off */
#define FOR_EACH_BYTECODE(X) \
    X(NOP, 0, 1, ">")                   X(ACONST_NULL, 1, 1, ">L")          X(ICONST_M1, 2, 1, ">I") \
    X(ICONST_0, 3, 1, ">I")             X(ICONST_1, 4, 1, ">I")             X(ICONST_2, 5, 1, ">I") \
    X(ICONST_3, 6, 1, ">I")             X(ICONST_4, 7, 1, ">I")             X(ICONST_5, 8, 1, ">I") \
    X(LCONST_0, 9, 1, ">J")             X(LCONST_1, 10, 1, ">J")            X(FCONST_0, 11, 1, ">F") \
    X(FCONST_1, 12, 1, ">F")            X(FCONST_2, 13, 1, ">F")            X(DCONST_0, 14, 1, ">D") \
    X(DCONST_1, 15, 1, ">D")            X(BIPUSH, 16, 2, ">I")              X(SIPUSH, 17, 3, ">I") \
    X(LDC, 18, 2, "")                   X(LDC_W, 19, 3, "")                 X(LDC2_W, 20, 3, "") \
    X(ILOAD, 21, 2, ">I")               X(LLOAD, 22, 2, ">J")               X(FLOAD, 23, 2, ">F") \
    X(DLOAD, 24, 2, ">D")               X(ALOAD, 25, 2, ">L")               X(ILOAD_0, 26, 1, ">I") \
    X(ILOAD_1, 27, 1, ">I")             X(ILOAD_2, 28, 1, ">I")             X(ILOAD_3, 29, 1, ">I") \
    X(LLOAD_0, 30, 1, ">J")             X(LLOAD_1, 31, 1, ">J")             X(LLOAD_2, 32, 1, ">J") \
    X(LLOAD_3, 33, 1, ">J")             X(FLOAD_0, 34, 1, ">F")             X(FLOAD_1, 35, 1, ">F") \
    X(FLOAD_2, 36, 1, ">F")             X(FLOAD_3, 37, 1, ">F")             X(DLOAD_0, 38, 1, ">D") \
    X(DLOAD_1, 39, 1, ">D")             X(DLOAD_2, 40, 1, ">D")             X(DLOAD_3, 41, 1, ">D") \
    X(ALOAD_0, 42, 1, ">L")             X(ALOAD_1, 43, 1, ">L")             X(ALOAD_2, 44, 1, ">L") \
    X(ALOAD_3, 45, 1, ">L")             X(IALOAD, 46, 1, "LI>I")            X(LALOAD, 47, 1, "LI>J") \
    X(FALOAD, 48, 1, "LI>F")            X(DALOAD, 49, 1, "LI>D")            X(AALOAD, 50, 1, "LI>L") \
    X(BALOAD, 51, 1, "LI>I")            X(CALOAD, 52, 1, "LI>I")            X(SALOAD, 53, 1, "LI>I") \
    X(ISTORE, 54, 2, "I>")              X(LSTORE, 55, 2, "J>")              X(FSTORE, 56, 2, "F>") \
    X(DSTORE, 57, 2, "D>")              X(ASTORE, 58, 2, "L>")              X(ISTORE_0, 59, 1, "I>") \
    X(ISTORE_1, 60, 1, "I>")            X(ISTORE_2, 61, 1, "I>")            X(ISTORE_3, 62, 1, "I>") \
    X(LSTORE_0, 63, 1, "J>")            X(LSTORE_1, 64, 1, "J>")            X(LSTORE_2, 65, 1, "J>") \
    X(LSTORE_3, 66, 1, "J>")            X(FSTORE_0, 67, 1, "F>")            X(FSTORE_1, 68, 1, "F>") \
    X(FSTORE_2, 69, 1, "F>")            X(FSTORE_3, 70, 1, "F>")            X(DSTORE_0, 71, 1, "D>") \
    X(DSTORE_1, 72, 1, "D>")            X(DSTORE_2, 73, 1, "D>")            X(DSTORE_3, 74, 1, "D>") \
    X(ASTORE_0, 75, 1, "L>")            X(ASTORE_1, 76, 1, "L>")            X(ASTORE_2, 77, 1, "L>") \
    X(ASTORE_3, 78, 1, "L>")            X(IASTORE, 79, 1, "LII>")           X(LASTORE, 80, 1, "LIJ>") \
    X(FASTORE, 81, 1, "LIF>")           X(DASTORE, 82, 1, "LID>")           X(AASTORE, 83, 1, "LIL>") \
    X(BASTORE, 84, 1, "LII>")           X(CASTORE, 85, 1, "LII>")           X(SASTORE, 86, 1, "LII>") \
    X(POP, 87, 1, "")                   X(POP2, 88, 1, "")                  X(DUP, 89, 1, "") \
    X(DUP_X1, 90, 1, "")                X(DUP_X2, 91, 1, "")                X(DUP2, 92, 1, "") \
    X(DUP2_X1, 93, 1, "")               X(DUP2_X2, 94, 1, "")               X(SWAP, 95, 1, "") \
    X(IADD, 96, 1, "II>I")              X(LADD, 97, 1, "JJ>J")              X(FADD, 98, 1, "FF>F") \
    X(DADD, 99, 1, "DD>D")              X(ISUB, 100, 1, "II>I")             X(LSUB, 101, 1, "JJ>J") \
    X(FSUB, 102, 1, "FF>F")             X(DSUB, 103, 1, "DD>D")             X(IMUL, 104, 1, "II>I") \
    X(LMUL, 105, 1, "JJ>J")             X(FMUL, 106, 1, "FF>F")             X(DMUL, 107, 1, "DD>D") \
    X(IDIV, 108, 1, "II>I")             X(LDIV, 109, 1, "JJ>J")             X(FDIV, 110, 1, "FF>F") \
    X(DDIV, 111, 1, "DD>D")             X(IREM, 112, 1, "II>I")             X(LREM, 113, 1, "JJ>J") \
    X(FREM, 114, 1, "FF>F")             X(DREM, 115, 1, "DD>D")             X(INEG, 116, 1, "I>I") \
    X(LNEG, 117, 1, "J>J")              X(FNEG, 118, 1, "F>F")              X(DNEG, 119, 1, "D>D") \
    X(ISHL, 120, 1, "II>I")             X(LSHL, 121, 1, "JI>J")             X(ISHR, 122, 1, "II>I") \
    X(LSHR, 123, 1, "JI>J")             X(IUSHR, 124, 1, "II>I")            X(LUSHR, 125, 1, "JI>J") \
    X(IAND, 126, 1, "II>I")             X(LAND, 127, 1, "JJ>J")             X(IOR, 128, 1, "II>I") \
    X(LOR, 129, 1, "JJ>J")              X(IXOR, 130, 1, "II>I")             X(LXOR, 131, 1, "JJ>J") \
    X(IINC, 132, 3, ">")                X(I2L, 133, 1, "I>J")               X(I2F, 134, 1, "I>F") \
    X(I2D, 135, 1, "I>D")               X(L2I, 136, 1, "J>I")               X(L2F, 137, 1, "J>F") \
    X(L2D, 138, 1, "J>D")               X(F2I, 139, 1, "F>I")               X(F2L, 140, 1, "F>J") \
    X(F2D, 141, 1, "F>D")               X(D2I, 142, 1, "D>I")               X(D2L, 143, 1, "D>J") \
    X(D2F, 144, 1, "D>F")               X(I2B, 145, 1, "I>I")               X(I2C, 146, 1, "I>I") \
    X(I2S, 147, 1, "I>I")               X(LCMP, 148, 1, "JJ>I")             X(FCMPL, 149, 1, "FF>I") \
    X(FCMPG, 150, 1, "FF>I")            X(DCMPL, 151, 1, "DD>I")            X(DCMPG, 152, 1, "DD>I") \
    X(IFEQ, 153, 3, "I>")               X(IFNE, 154, 3, "I>")               X(IFLT, 155, 3, "I>") \
    X(IFGE, 156, 3, "I>")               X(IFGT, 157, 3, "I>")               X(IFLE, 158, 3, "I>") \
    X(IF_ICMPEQ, 159, 3, "II>")         X(IF_ICMPNE, 160, 3, "II>")         X(IF_ICMPLT, 161, 3, "II>") \
    X(IF_ICMPGE, 162, 3, "II>")         X(IF_ICMPGT, 163, 3, "II>")         X(IF_ICMPLE, 164, 3, "II>") \
    X(IF_ACMPEQ, 165, 3, "LL>")         X(IF_ACMPNE, 166, 3, "LL>")         X(GOTO, 167, 3, ">") \
    X(JSR, 168, 3, "")                  X(RET, 169, 2, ">")                 X(TABLESWITCH, 170, 0, "I>") \
    X(LOOKUPSWITCH, 171, 0, "I>")       X(IRETURN, 172, 1, "I>")            X(LRETURN, 173, 1, "J>") \
    X(FRETURN, 174, 1, "F>")            X(DRETURN, 175, 1, "D>")            X(ARETURN, 176, 1, "L>") \
    X(RETURN, 177, 1, ">")              X(GETSTATIC, 178, 3, "")            X(PUTSTATIC, 179, 3, "") \
    X(GETFIELD, 180, 3, "")             X(PUTFIELD, 181, 3, "")             X(INVOKEVIRTUAL, 182, 3, "") \
    X(INVOKESPECIAL, 183, 3, "")        X(INVOKESTATIC, 184, 3, "")         X(INVOKEINTERFACE, 185, 5, "") \
    X(INVOKEDYNAMIC, 186, 5, "")        X(NEW, 187, 3, ">L")                X(NEWARRAY, 188, 2, "I>L") \
    X(ANEWARRAY, 189, 3, "I>L")         X(ARRAYLENGTH, 190, 1, "L>I")       X(ATHROW, 191, 1, "L>") \
    X(CHECKCAST, 192, 3, "L>L")         X(INSTANCEOF, 193, 3, "L>I")        X(MONITORENTER, 194, 1, "L>") \
    X(MONITOREXIT, 195, 1, "L>")        X(WIDE, 196, 0, "")                 X(MULTIANEWARRAY, 197, 4, "") \
    X(IFNULL, 198, 3, "L>")             X(IFNONNULL, 199, 3, "L>")          X(GOTO_W, 200, 5, ">") \
    X(JSR_W, 201, 5, "")
/* clang-format on */

#define AS_BYTECODE(name, opcode, length, effect) BC_##name = (opcode),
typedef enum { FOR_EACH_BYTECODE(AS_BYTECODE) BYTECODE_COUNT } Bytecode;

typedef struct {
    const char *name, *effect;
    uint8_t length;
} BytecodeInfo;
extern const BytecodeInfo bytecode_info[BYTECODE_COUNT];

/* Of the instruction at `bci`; 0 if it is invalid or runs past `code_length`. */
uint32_t bytecode_length_at(const uint8_t *code, uint32_t code_length, uint32_t bci);

/* A tableswitch or lookupswitch. */
typedef struct {
    int32_t key;
    int64_t target_bci;
} SwitchCase;
uint32_t bytecode_switch_count(const uint8_t *code, uint32_t bci);
SwitchCase bytecode_switch_case(const uint8_t *code, uint32_t bci, uint32_t index); /* index == count is the default */
#endif
