jvm_sources += files('continuation.c', 'records.c', 'roots.c', 'slices.c', 'stacks.c', 'virtual_thread.c',
  'arch' / cpu / 'switch.S')
