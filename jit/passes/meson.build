jvm_sources += files('cleanup.c', 'dead.c', 'escape.c', 'escape_merges.c', 'escape_states.c', 'hoist.c',
  'hoist_range_checks.c', 'loads.c', 'loops.c', 'passes.c', 'phis.c', 'simplify_graph.c')
