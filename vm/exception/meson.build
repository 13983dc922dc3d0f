jvm_sources += files('backtrace.c', 'exception.c', 'implicit.c', 'null_message.c', 'operand_sources.c')
