jvm_sources += files('c_call.c', 'downcall.c', 'register.c', 'storage.c', 'thunks.c', 'transition.c', 'upcall.c',
  'arch' / cpu / 'c_convention.c', 'arch' / cpu / 'upcall.S')
low_sources += files('downcall_entries.c', 'arch' / cpu / 'c_call.S')
