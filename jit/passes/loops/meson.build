jvm_sources += files('effort.c', 'hoist.c', 'hoist_range_checks.c', 'loops.c')
