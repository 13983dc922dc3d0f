jvm_sources += files('liveness.c', 'operand_stack.c', 'profile.c', 'quicken.c', 'register_code.c', 'translate.c', 'translate_insn.c', 'work.c')
