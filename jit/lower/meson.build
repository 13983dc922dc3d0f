jvm_sources += files(
  'helpers.c',
  'lir_builder.c',
  'lower.c',
  'lower_allocation.c',
  'lower_arithmetic.c',
  'lower_branches.c',
  'lower_bulk.c',
  'lower_calls.c',
  'lower_classes.c',
  'lower_exits.c',
  'lower_locks.c',
  'lower_memory.c',
  'lower_references.c',
  'pair_locks.c',
  'referents.c',
  'uses.c',
)
low_sources += files('trampolines.c', 'wipe_registers.c')
