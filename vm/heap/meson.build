jvm_sources += files('allocate.c', 'array_copy.c', 'cards.c', 'collect.c', 'copy.c', 'defragment.c', 'image.c', 'object.c',
  'references.c', 'roots.c', 'sizing.c', 'space.c', 'trace.c', 'verify.c')
