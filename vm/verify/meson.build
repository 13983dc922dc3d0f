jvm_sources += files('verify.c')
