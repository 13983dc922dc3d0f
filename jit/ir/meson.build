jvm_sources += files('blocks.c', 'ir.c')
