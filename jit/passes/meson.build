jvm_sources += files('cleanup.c', 'dead.c', 'passes.c', 'phis.c', 'simplify_graph.c')
subdir('loops')
subdir('objects')
