jvm_sources += files('bulk_natives.c', 'object_natives.c', 'system.c')
