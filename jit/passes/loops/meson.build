jvm_sources += files(
  'close.c', 'copy.c', 'effort.c', 'expected_class.c', 'hoist.c', 'induction.c', 'invert.c', 'loops.c', 'nest.c', 'predicates.c',
  'preheader.c', 'promote.c', 'reciprocal.c', 'select.c', 'select_safety.c', 'sidetrack.c', 'skip.c', 'strip.c',
  'three_way.c', 'unroll.c', 'unswitch.c', 'vector_shape.c', 'widen.c')
