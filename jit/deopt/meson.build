jvm_sources += files('exit_handler.c', 'exit_info.c', 'invalid_frames.c', 'rebuild.c')
