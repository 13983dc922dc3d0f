jvm_sources += files('escape.c', 'escape_merges.c', 'escape_states.c', 'loads.c')
