jvm_sources += files('helpers.c', 'lir_builder.c', 'lower.c', 'lower_arithmetic.c', 'lower_calls.c', 'lower_exits.c', 'lower_objects.c')
low_sources += files('trampolines.c')
