#!/bin/bash
# Methods and loops climb the tiers that the flags allow, and the logs say so.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Hot
logged=(-Xbatch -XX:+PrintCompilation)
at_tier() { echo "^ *[0-9]+ +[0-9]+ +$1 +b +$2 +Hot::$3 (@ [0-9]+ )?\([0-9]+ bytes\)$"; }

run_like_hotspot "${logged[@]}" -XX:+PrintInlining -- Hot calls 2000000
expect stdout "$(at_tier '' 2 measure)"
expect stdout "$(at_tier '' 3 measure)"
expect stdout "$(at_tier '' 4 measure)"
expect stdout "$(at_tier % 3 calls)"
expect stdout "$(at_tier % 4 calls)"
expect stdout ' 3 +Hot::measure .* made not entrant: not used$'
expect stdout '@ [0-9]+ +Hot[$]Square::area \(10 bytes\) +inline'

for level in 1 3; do
    run_like_hotspot "${logged[@]}" -XX:TieredStopAtLevel=$level -- Hot calls 2000000
    expect stdout "$(at_tier '' 3 measure)"
    expect_no stdout ' b +4 '
done

run_like_hotspot "${logged[@]}" -XX:TieredStopAtLevel=2 -- Hot calls 500000
expect stdout "$(at_tier '' 2 measure)"
expect stdout "$(at_tier '' 2 calls)"
expect_no stdout ' b +[34] '

run_like_hotspot "${logged[@]}" -XX:-UseStitchedCode -- Hot calls 5000
expect stdout "$(at_tier '' 3 measure)"
expect_no stdout ' b +2 '

run_like_hotspot "${logged[@]}" -XX:-TieredCompilation -XX:CICompilerCount=2 -- Hot calls 2000000
expect stdout "$(at_tier '' 4 measure)"
expect_no stdout ' b +[23] '

run_like_hotspot "${logged[@]}" -XX:-UseOnStackReplacement -XX:Tier4InvocationThreshold=1000000 -- Hot calls 500000
expect stdout "$(at_tier '' 3 measure)"
expect_no stdout ' b +4 | % '

run_like_hotspot "${logged[@]}" -- Hot calls 150
expect_no stdout 'Hot::'
run_like_hotspot "${logged[@]}" -- Hot calls 500
expect stdout "$(at_tier '' 2 measure)"
expect_no stdout ' [34] +Hot::'
run_like_hotspot "${logged[@]}" -XX:CompileThresholdScaling=0.1 -- Hot calls 500
expect stdout "$(at_tier '' 3 measure)"

run_like_hotspot -Xcomp -XX:+PrintCompilation -- Hot calls 1
expect stdout "$(at_tier '' 3 main)"

run_like_hotspot -Xint -XX:+PrintCompilation -- Hot calls 500000
expect_no stdout '::'
