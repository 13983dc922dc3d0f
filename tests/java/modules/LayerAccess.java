import java.lang.classfile.ClassFile;
import java.lang.constant.*;
import java.lang.module.*;
import java.lang.reflect.InvocationTargetException;
import java.util.*;

/** Linking obeys readability and exports, as they are when a reference is resolved. */
public class LayerAccess {
    /** Makes up a public class for any name; one whose name has "Uses" refers to lib.Api. */
    static class Maker extends ClassLoader {
        @Override
        protected Class<?> findClass(String name) {
            byte[] bytes = ClassFile.of().build(ClassDesc.of(name), c -> c.withFlags(ClassFile.ACC_PUBLIC).withMethodBody(
                    "run", MethodTypeDesc.of(ConstantDescs.CD_Class), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                    code -> code.ldc(ClassDesc.of(name.contains("Uses") ? "lib.Api" : name)).areturn()));
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static ModuleLayer.Controller define(ClassLoader loader, ModuleDescriptor... descriptors) {
        Map<String, ModuleReference> references = new TreeMap<>();
        for (ModuleDescriptor descriptor : descriptors)
            references.put(descriptor.name(), new ModuleReference(descriptor, null) {
                public ModuleReader open() { throw new UnsupportedOperationException(); }
            });
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return Optional.ofNullable(references.get(name)); }
            public Set<ModuleReference> findAll() { return Set.copyOf(references.values()); }
        };
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), references.keySet());
        return ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> loader);
    }

    static void run(ClassLoader loader, String name) throws Exception {
        try {
            System.out.println(loader.loadClass(name).getMethod("run").invoke(null));
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause().toString().replaceAll("@0x\\p{XDigit}+", "@HASH"));
        }
    }

    static ModuleDescriptor module(String name, String onlyPackage) {
        return ModuleDescriptor.newModule(name).packages(Set.of(onlyPackage)).build();
    }

    public static void main(String[] args) throws Exception {
        Maker loader = new Maker();
        ModuleLayer.Controller controller = define(loader, module("lib", "lib"),
                ModuleDescriptor.newModule("app").exports("app").build());
        Module app = controller.layer().findModule("app").get(), lib = controller.layer().findModule("lib").get();
        run(loader, "app.Uses1");
        controller.addReads(app, lib);
        run(loader, "app.Uses2");
        controller.addExports(lib, "lib", app);
        run(loader, "app.Uses3");
        run(loader, "loose.Uses4");
        controller.addExports(lib, "lib", loader.getUnnamedModule());
        run(loader, "loose.Uses5");
        System.out.println(loader.loadClass("lib.Api").arrayType().getModule());

        for (ModuleDescriptor clash : List.of(module("lib", "fresh"), module("other", "app"), module("other", "loose")))
            try {
                define(loader, clash);
            } catch (LayerInstantiationException e) {
                System.out.println(e.getMessage());
            }

        System.out.println(int.class.getModule() + " " + Object[].class.getModule() + " " + java.sql.Date.class.getModule());
        System.out.println(String.class.getPackage() + " " + String.class.getPackage().isSealed() + " "
                + Arrays.stream(Package.getPackages()).anyMatch(p -> p.getName().equals("java.util.concurrent")));
    }
}
