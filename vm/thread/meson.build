jvm_sources += files('blocking.c', 'futex.c', 'lock_report.c', 'monitor.c', 'mutex.c', 'safepoint.c', 'thread.c',
  'arch' / cpu / 'spin_pause.c')
