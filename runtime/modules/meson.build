jvm_sources += files('modules.c')
