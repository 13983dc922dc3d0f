jvm_sources += files('hoist.c', 'hoist_range_checks.c', 'loops.c')
