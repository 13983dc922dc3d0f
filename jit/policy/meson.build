jvm_sources += files('jit.c')
