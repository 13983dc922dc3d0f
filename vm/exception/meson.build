jvm_sources += files('backtrace.c', 'exception.c', 'null_message.c', 'operand_sources.c')
