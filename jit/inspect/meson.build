jvm_sources += files('describe.c', 'inspect.c', 'print_ir.c', 'register_text.c')
