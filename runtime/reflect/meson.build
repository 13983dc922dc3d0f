jvm_sources += files('arrays.c', 'class_loading.c', 'class_queries.c', 'constant_pool.c', 'members.c', 'nesting.c',
  'reflect.c', 'reflective_call.c')
