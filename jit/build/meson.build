jvm_sources += files('branches.c', 'build.c', 'calls.c', 'emit.c', 'exceptions.c', 'flow.c', 'inline_policy.c', 'objects.c', 'paths.c')
subdir('intrinsics')
