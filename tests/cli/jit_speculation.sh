#!/bin/bash
# Tier 4 speculates and eliminates objects, and gives up a guess that keeps failing.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Hot

run_like_hotspot -Xbatch -XX:+PrintCompilation -XX:+PrintDeoptimization -- Hot surprises
expect stdout ' 4 +Hot::fickle .* made not entrant: uncommon trap$'
expect_count stdout 2 4 ' 4 +Hot::fickle \([0-9]+ bytes\)$'
# Some 400,000 calls would fail a guard of the first code.
expect_count stdout 1 1000 '[Dd]eoptimiz'

# Twenty million squares would fill the nursery about eighty times.
run_like_hotspot -Xbatch -Xmn4m -verbose:gc -- Hot calls 20000000
expect_count stdout 0 5 'Pause Young'
run_like_hotspot -Xbatch -Xmn4m -verbose:gc -XX:-DoEscapeAnalysis -- Hot calls 20000000
expect_count stdout 50 500 'Pause Young'

run_like_hotspot -Xbatch -XX:DeoptimizeEvery=50 -XX:+PrintDeoptimization -- Hot surprises
expect_count stdout 1000 1000000 'stress'
