jvm_sources += files('barriers.c', 'casts.c', 'expand.c', 'loads.c', 'locks.c')
subdir('escape')
