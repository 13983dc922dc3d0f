jvm_sources += files('class_queries.c', 'verify_support.c')
