jvm_sources += files('barriers.c', 'casts.c', 'expand.c', 'fences.c', 'guess.c', 'loads.c', 'locks.c')
subdir('escape')
