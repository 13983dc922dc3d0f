jvm_sources += files('callers.c', 'continuations.c', 'java_thread.c', 'quit_dump.c', 'signals.c', 'stack_trace.c',
  'stack_walker.c', 'thread_dump.c', 'thread_natives.c')
