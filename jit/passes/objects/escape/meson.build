jvm_sources += files('candidates.c', 'costs.c', 'escape.c', 'liveness.c', 'materialize.c', 'merges.c', 'places.c',
                     'states.c', 'uses.c')
