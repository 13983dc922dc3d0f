jvm_sources += files('backtrace.c', 'exception.c', 'implicit.c', 'memory_fault.c', 'null_message.c', 'operand_sources.c')
