jvm_sources += files('register.c')
