jvm_sources += files('events.c', 'stdout_log.c', 'step_times.c')
