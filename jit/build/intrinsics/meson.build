jvm_sources += files('arrays.c', 'boxes.c', 'classes.c', 'lookup.c', 'math.c', 'reflection.c', 'routines.c', 'strings.c', 'threads.c',
  'unsafe.c')
