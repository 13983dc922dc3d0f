jvm_sources += files('interface.c', 'locks.c', 'memory_beans.c', 'notifications.c', 'thread_counters.c',
                     'thread_infos.c', 'usage.c', 'vm_options.c')
