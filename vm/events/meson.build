jvm_sources += files('events.c', 'json_log.c', 'line_log.c', 'names.c', 'output.c', 'stdout_log.c', 'step_times.c', 'text.c')
