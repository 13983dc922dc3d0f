jvm_sources += files('barriers.c', 'expand.c', 'loads.c', 'locks.c')
subdir('escape')
