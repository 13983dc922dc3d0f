jvm_sources += files('accessor_natives.c', 'arrays.c', 'class_loading.c', 'class_queries.c', 'constant_pool.c',
  'members.c', 'nesting.c', 'reflect.c', 'reflective_call.c', 'substitutes.c', 'trace.c')
jvm_dependencies += dependency('jansson')

accessor_sources = []
foreach name : ['AccessorGenerator', 'Accessors', 'ArrayAccess', 'Callee', 'GeneratedAccessor', 'Kinds',
                'OffsetFieldAccessor', 'Originals', 'SharedConstructorAccessor', 'SharedMethodAccessor']
  accessor_sources += files('java/jdk/internal/reflect' / name + '.java')
endforeach
# A cross build's JDK is for the other CPU.
javac_home = jdk_home
if meson.is_cross_build()
  javac_home = run_command(meson.project_source_root() / 'tools/find-jdk', check: true).stdout().strip()
endif
jvm_sources += custom_target('embedded_classes.c', input: accessor_sources, output: 'embedded_classes.c',
  command: [find_program('embed-classes'), javac_home, '@OUTPUT@', meson.current_source_dir() / 'java', '@INPUT@'])
