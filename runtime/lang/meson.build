jvm_sources += files('object_natives.c', 'system.c')
subdir('routines')
