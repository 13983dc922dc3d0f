jvm_sources += files('reference_natives.c')
