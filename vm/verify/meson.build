jvm_sources += files('instructions.c', 'members.c', 'stack_maps.c', 'types.c', 'verdict.c', 'verify.c')
