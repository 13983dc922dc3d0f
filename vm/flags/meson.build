jvm_sources += files('compile_commands.c', 'flags.c', 'nearest.c', 'options.c')
