jvm_sources += files('access.c', 'classes.c', 'memory.c', 'perf.c', 'unsafe.c')
