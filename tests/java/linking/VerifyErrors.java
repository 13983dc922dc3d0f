import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.constantpool.ConstantPoolBuilder;
import java.lang.constant.*;
import java.nio.ByteBuffer;
import java.util.*;

/** One method at a time, assembled from text, and what the verifier says about it. */
public class VerifyErrors {
    /** An attribute whose content is not checked on the way out. */
    static class Raw extends CustomAttribute<Raw> {
        Raw(String name, byte[] content) {
            super(new AttributeMapper<>() {
                public String name() { return name; }
                public Raw readAttribute(AttributedElement owner, ClassReader reader, int position) { return null; }
                public boolean allowMultiple() { return true; }
                public AttributeStability stability() { return AttributeStability.STATELESS; }
                public void writeAttribute(BufWriter out, Raw attribute) {
                    out.writeIndex(out.constantPool().utf8Entry(name));
                    out.writeInt(content.length);
                    out.writeBytes(content);
                }
            });
        }
    }

    /** Words are mnemonics, bytes, or two-byte pool indices: #class, or #class.name:descriptor. */
    static byte[] assemble(ConstantPoolBuilder pool, String text) {
        ByteBuffer out = ByteBuffer.allocate(200);
        for (String word : text.isEmpty() ? new String[0] : text.split(" ")) {
            if (word.startsWith("#")) {
                String[] parts = word.substring(1).split("[.:]");
                var holder = pool.classEntry(pool.utf8Entry(parts[0]));
                var member = parts.length == 1 ? null : pool.nameAndTypeEntry(pool.utf8Entry(parts[1]), pool.utf8Entry(parts[2]));
                out.putShort((short) (member == null ? holder
                    : parts[2].startsWith("(") ? pool.methodRefEntry(holder, member) : pool.fieldRefEntry(holder, member)).index());
            } else {
                out.put((byte) (Character.isLetter(word.charAt(0)) ? Opcode.valueOf(word.toUpperCase(Locale.ROOT)).bytecode()
                                                                   : Integer.parseInt(word)));
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    /** Four stack slots and four locals. A method is an instance method of Main, which extends AbstractList. */
    static void check(int version, String method, String code, String handler, String stackMaps) {
        String name = method.substring(0, method.indexOf('('));
        byte[] file = ClassFile.of().build(ClassDesc.of("Main"), c -> {
            ConstantPoolBuilder pool = c.constantPool();
            byte[] bytes = assemble(pool, code), maps = assemble(pool, stackMaps);
            ByteBuffer out = ByteBuffer.allocate(400).putShort((short) 4).putShort((short) 4).putInt(bytes.length).put(bytes);
            out.putShort((short) (handler.isEmpty() ? 0 : 1)).put(assemble(pool, handler));
            out.putShort((short) (maps.length == 0 ? 0 : 1));
            if (maps.length > 0)
                out.putShort((short) pool.utf8Entry("StackMapTable").index()).putInt(maps.length).put(maps);
            c.withVersion(version, 0).withSuperclass(ClassDesc.of("java.util.AbstractList")).withField("f", CD_int, 0);
            c.withMethod(name, MethodTypeDesc.ofDescriptor(method.substring(name.length())), ACC_PUBLIC,
                m -> m.with(new Raw("Code", Arrays.copyOf(out.array(), out.position()))));
        });
        new LinkageErrors.Scratch().add("Main", file).show(version + " " + method + " " + code);
    }

    static void check(String method, String code, String handler, String stackMaps) {
        check(JAVA_25_VERSION, method, code, handler, stackMaps);
    }

    static void checkEach(String method, String... codes) {
        for (String code : codes)
            check(method, code, "", "");
    }

    static void stackAndLocals() {
        checkEach("m()V", "return", "nop", "pop return", "-1", "sipush 0", "lconst_0 lconst_0 iconst_0 return",
            "iconst_0 fconst_0 iadd return", "lconst_0 pop return", "lconst_0 iconst_0 pop2 return",
            "lconst_0 iconst_0 swap return", "lconst_0 iconst_0 dup_x1 return", "lconst_0 iconst_0 dup_x2 pop pop2 ineg return",
            "iconst_0 fconst_0 dup2 fneg pop ineg return", "iload_1 return", "iload 4 return", "lconst_0 lstore_3 return",
            "lconst_0 lstore_1 iconst_0 istore_2 lload_1 return", "iinc 0 1 return", "return return", "iconst_0 ireturn",
            "aload_0 athrow", "ldc2_w #Main return", "ldc_w 100 0 return");
        checkEach("m()I", "return", "fconst_0 freturn", "fconst_0 ireturn");
    }

    static void references() {
        checkEach("m([Ljava/lang/String;)[Ljava/lang/Object;", "aload_1 areturn", "aload_1 iconst_0 aaload areturn",
            "aload_1 iconst_0 iaload", "aload_0 arraylength", "iconst_0 newarray 10 areturn", "iconst_0 newarray 3",
            "iconst_0 anewarray #[I areturn", "iconst_0 iconst_0 multianewarray #[I 2", "new #[I");
        checkEach("m([I)Ljava/lang/Cloneable;", "aload_1 areturn", "aload_0 areturn");
        checkEach("m([I)Ljava/lang/Runnable;", "aload_1 areturn");
        checkEach("m(LAbsent;)Ljava/lang/Number;", "aload_1 areturn");
    }

    static void members() {
        String modCount = "#java/util/AbstractList.modCount:I", clone = "#java/lang/Object.clone:()Ljava/lang/Object;";
        checkEach("m(Ljava/util/ArrayList;[I)V", "aload_0 getfield " + modCount + " return", "aload_1 getfield " + modCount,
            "aload_1 invokevirtual " + clone, "aload_2 invokevirtual " + clone + " return",
            "aload_1 iconst_0 putfield #Main.f:I", "aload_0 invokespecial #java/lang/String.length:()I",
            "aload_0 invokevirtual #Main.<init>:()V", "aload_0 invokespecial #Main.<init>:()V",
            "new #Main invokespecial #java/lang/Object.<init>:()V", "new #Main getfield #Main.f:I",
            "new #java/util/AbstractList invokespecial #java/util/AbstractList.<init>:()V");
        String superCall = "aload_0 invokespecial #java/util/AbstractList.<init>:()V";
        checkEach("<init>()V", "return", "aload_0 iconst_0 putfield #Main.f:I " + superCall + " return",
            "aload_0 iconst_0 putfield #Main.g:I", "aload_0 invokespecial #java/lang/Object.<init>:()V");
        check("<init>()V", superCall + " return return", "0 0 0 4 0 5 0 0", "0 1 -1 0 5 0 0 0 1 7 #java/lang/Throwable");
    }

    static void stackMaps() {
        String branch = "iload_1 ifeq 0 5 fconst_0 fstore_1 return";
        for (String maps : List.of("", "0 1 6", "0 1 -6 0 6", "0 1 2", "0 1 -128", "0 1 70 9", "0 1 70 1", "0 1 -8 0 6", "0 2 6"))
            check("m(I)V", branch, "", maps);
        String guarded = "fconst_0 fstore_1 return athrow", throwable = "0 1 67 7 #java/lang/Throwable";
        check("m(I)V", guarded, "0 0 0 2 0 3 0 0", throwable);
        check("m(I)V", guarded, "0 0 0 3 0 3 0 0", throwable);
        check("m(I)V", guarded, "0 0 0 2 0 3 #java/lang/String", throwable);
        check("m(I)V", guarded, "0 0 0 2 0 3 0 0", "");
        check("m(I)V", "iload_1 lookupswitch 0 0 0 0 0 27 0 0 0 2 0 0 0 2 0 0 0 27 0 0 0 1 0 0 0 27 return", "", "0 1 28");
    }

    static void oldVersions() {
        for (int version : new int[] {45, 50, 51}) {
            check(version, "m()V", "jsr 0 4 return astore_1 ret 1", "", "");
            check(version, "m()V", "iconst_0 fconst_0 iadd return", "", "");
            check(version, "m(Ljava/util/ArrayList;)I", "aload_1 getfield #java/util/AbstractList.modCount:I ireturn", "", "");
            check(version, "m()V", "aload_0 invokevirtual #Main.clear:()V return athrow", "0 0 0 4 0 5 #java/lang/Error", "");
        }
    }

    public static void main(String[] args) {
        stackAndLocals();
        references();
        members();
        stackMaps();
        oldVersions();
    }
}
