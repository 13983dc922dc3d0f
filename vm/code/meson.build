jvm_sources += files('live_graph.c', 'liveness.c', 'operand_stack.c', 'profile.c', 'quicken.c', 'register_code.c',
  'translate.c', 'translate_catches.c', 'translate_insn.c', 'work.c')
