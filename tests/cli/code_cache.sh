#!/bin/bash
# The code cache keeps to its limit, reuses the room of dead code, and is never writable where it is executable.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Hot

run 0 "$KILN" -Xbatch -cp "$scratch/classes" Hot maps
expect stdout '^11000000-[0-9a-f]+ r-x'
expect_no stdout ' .wx. '

# The versions of one method add up to more than the cache.
run_like_hotspot -Xbatch -XX:-TieredCompilation -XX:Tier4InvocationThreshold=2000 -XX:ReservedCodeCacheSize=96k -XX:+PrintCompilation -- Hot retargeting 60
expect_count stdout 55 60 'Hot::bulky .* made not entrant'
expect_count stderr 0 0 .

run_like_hotspot -Xbatch -XX:CompileThresholdScaling=0.01 -XX:ReservedCodeCacheSize=64k -XX:+PrintCompilation -- Hot retargeting 3
expect_count stderr 1 1 .
expect stderr '^kiln: warning: the code cache is full.*ReservedCodeCacheSize'
expect_count stdout 1 20 'code cache is full'
