jvm_sources += files('cleanup.c', 'dead.c', 'exits.c', 'intervals.c', 'passes.c', 'phis.c', 'pipeline.c',
  'repair.c', 'simplify_graph.c', 'spans.c', 'thread.c')
subdir('loops')
subdir('objects')
