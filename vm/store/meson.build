jvm_sources += files('hash.c')
