#!/bin/bash
# Tier 2 mends its misses, feeds the profile, obeys the compile commands and the code cache's limit, and unloads.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Stitching
logged=(-XX:TieredStopAtLevel=2 -XX:+PrintCompilation)
stitched=' 2 +Stitching::phases \([0-9]+ bytes\)$'

run_like_hotspot "${logged[@]}" -- Stitching phases 1000
expect_count stdout 1 1 "$stitched"
run_like_hotspot "${logged[@]}" -- Stitching phases 200000
expect_count stdout 2 2 "$stitched"
expect_count stdout 1 1 'Stitching::phases .* made not entrant'

run_like_hotspot "${logged[@]}" -XX:CompileCommand=exclude,Stitching::phases -- Stitching phases 5000
expect_no stdout "$stitched"

# Tier 4 finds the same counts whether the interpreter or tier 2 has made them.
for stitching in + -; do
    run_like_hotspot -XX:TieredStopAtLevel=3 "-XX:${stitching}UseStitchedCode" -XX:Tier3InvocationThreshold=9000 \
        -XX:PrintProfile=Stitching::phases -- Stitching phases 3000
    expect stdout 'taken 900, not taken 2000$'
    grep taken "$scratch/stdout" >"$scratch/profile$stitching"
done
diff "$scratch/profile+" "$scratch/profile-"

# The copies add up to far more than the 64 KB that tier 2 gets.
run_like_hotspot "${logged[@]}" -XX:ReservedCodeCacheSize=256k -XX:CompileOnly='Stitching*::apply*' -- Stitching unloading 600
expect_count stdout 600 700 ' 2 +Stitching[$]Temporary.*::applyAsInt \([0-9]+ bytes\)$'

run_like_hotspot "${logged[@]}" -XX:ReservedCodeCacheSize=64k -XX:CompileThresholdScaling=0.02 -- Stitching unloading 30
expect stdout 'no room'
expect_count stderr 0 0 .
