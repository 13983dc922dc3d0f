jvm_sources += files('compile_commands.c', 'container.c', 'ergonomics.c', 'flags.c', 'hotspot.c', 'log_option.c',
  'nearest.c', 'options.c', 'text_file.c')
