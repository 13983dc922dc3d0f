jvm_sources += files('blocking.c', 'futex.c', 'monitor.c', 'mutex.c', 'safepoint.c', 'thread.c',
  'arch' / cpu / 'spin_pause.c')
