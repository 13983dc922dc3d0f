jvm_sources += files('argument_arrays.c', 'branches.c', 'build.c', 'bulk.c', 'calls.c', 'early_exits.c', 'emit.c', 'exceptions.c',
  'flow.c', 'frequency.c', 'fresh.c', 'inline_policy.c', 'inlining.c', 'objects.c', 'paths.c', 'peel.c', 'receivers.c',
  'reflection_calls.c', 'reflection_members.c', 'reflection_sites.c', 'results.c', 'arguments.c', 'literals.c', 'pauses.c')
subdir('intrinsics')
