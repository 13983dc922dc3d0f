jvm_sources += files('expand.c', 'loads.c')
subdir('escape')
