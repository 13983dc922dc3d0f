jvm_sources += files('call.c', 'entries.c', 'execute.c', 'resolve_insn.c', 'stack_walk.c', 'unwind.c', 'vm_native.c')
low_sources += files('handlers/adapters.c', 'handlers/arithmetic.c', 'handlers/calls.c', 'handlers/control.c',
  'handlers/objects.c', 'arch' / cpu / 'stubs.S')
