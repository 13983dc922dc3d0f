jvm_sources += files('continuation.c', 'roots.c', 'stacks.c', 'virtual_thread.c', 'arch' / cpu / 'switch.S')
