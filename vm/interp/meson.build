jvm_sources += files('call.c', 'entries.c', 'execute.c', 'resolve_insn.c', 'routine.c', 'stack_walk.c', 'unwind.c', 'vm_native.c')
low_sources += files('handlers/adapters.c', 'handlers/handlers.c', 'arch' / cpu / 'stubs.S')
