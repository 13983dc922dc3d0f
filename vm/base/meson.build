jvm_sources += files('arena.c', 'base.c', 'hooks.c', 'metadata.c')
