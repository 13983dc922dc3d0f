jvm_sources += files('access_flags.c', 'attributes.c', 'bytecodes.c', 'descriptor.c', 'handler_sweep.c',
  'parse_attributes.c', 'parse_members.c', 'parse_pool.c', 'parser.c', 'symbol.c', 'syntax.c')
