jvm_sources += files(
  'call_sites.c', 'code_cache.c', 'code_space.c', 'exit.c', 'loader.c', 'location.c', 'arch' / cpu / 'machine.c')
low_sources += files('arch' / cpu / 'exit_stub.S')
