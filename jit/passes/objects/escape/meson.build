jvm_sources += files('candidates.c', 'conditionals.c', 'costs.c', 'escape.c', 'identity.c', 'liveness.c',
  'materialize.c', 'merges.c', 'places.c', 'states.c', 'substitutes.c', 'uses.c')
