jvm_sources += files('class_shortcut.c', 'jar_lookup.c', 'modules.c')
