jvm_sources += files('call_shape.c', 'downcall.c', 'register.c', 'upcall.c', 'arch' / cpu / 'c_convention.c')
