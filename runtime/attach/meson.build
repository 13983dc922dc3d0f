jvm_sources += files('commands.c', 'heap_commands.c', 'heap_dump.c', 'heap_dump_classes.c', 'heap_dump_roots.c',
                     'histogram.c', 'hprof.c', 'listener.c', 'out_of_memory.c', 'perf_data.c', 'presence.c',
                     'vm_commands.c')
