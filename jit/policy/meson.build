jvm_sources += files('assumptions.c', 'code.c', 'compiler.c', 'install.c', 'jit.c', 'job.c', 'queue.c', 'rates.c', 'sampler.c', 'tiers.c',
  'unloading.c')
jvm_sources += files('default_policy.c', 'failures.c', 'upgrades.c')
