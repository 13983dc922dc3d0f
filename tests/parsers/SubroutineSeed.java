import java.lang.classfile.ClassFile;

/** Prints a class file with jsr and ret, as a seed. */
class SubroutineSeed {
    public static void main(String[] args) throws Exception {
        System.out.write(Subroutines.build(ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS)));
        System.out.flush();
    }
}
