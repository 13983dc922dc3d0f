jvm_sources += files('big_integers.c', 'checksums.c', 'clocks.c', 'coders.c', 'comparisons.c', 'decimals.c', 'digests.c', 'fills.c',
  'hashes.c', 'math.c', 'new_big_integers.c', 'new_strings.c',
  'routines.c', 'searches.c', 'sorts.c')
