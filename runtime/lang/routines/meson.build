jvm_sources += files('base64.c', 'big_integers.c', 'checksums.c', 'ciphers.c', 'clocks.c', 'coders.c', 'comparisons.c',
  'copies.c', 'decimals.c', 'digests.c', 'fills.c', 'floating.c', 'format.c', 'hashes.c', 'math.c',
  'new_big_integers.c', 'new_strings.c', 'routines.c', 'searches.c', 'sorts.c')
