jvm_sources += files('instructions.c', 'locals.c', 'members.c', 'stack_maps.c', 'types.c', 'verdict.c', 'verify.c')
