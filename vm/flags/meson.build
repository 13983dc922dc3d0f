jvm_sources += files('flags.c', 'nearest.c', 'options.c')
