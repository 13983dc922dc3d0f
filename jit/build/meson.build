jvm_sources += files('branches.c', 'build.c', 'calls.c', 'emit.c', 'exceptions.c', 'flow.c', 'frequency.c', 'fresh.c',
  'inline_policy.c', 'objects.c', 'paths.c', 'peel.c', 'receivers.c')
subdir('intrinsics')
