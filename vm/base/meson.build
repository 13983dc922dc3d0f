jvm_sources += files('arena.c', 'base.c', 'hooks.c', 'library.c', 'metadata.c')
