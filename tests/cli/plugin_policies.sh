#!/bin/bash
# A plug-in's policies are obeyed, can defer to those before them, and cannot change what a program computes.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/cli/fixtures/plugin.bash
source tests/cli/fixtures/plugin.bash

compile_fixtures Hot Inlined
logged=(-Xbatch -XX:-UseDiskCache -XX:+VerifyIR -XX:+PrintCompilation -XX:+PrintInlining)

run_like_hotspot "${logged[@]}" -XX:CompileOnly=Hot::calls -XX:JitPlugin="$plugin=no-areas" -- Hot calls 500000
expect stdout 'Square::area .* failed to inline: no areas'
expect stdout 'Hot::measure \([0-9]+ bytes\) +inline'

# The later plug-in is asked first, and the user's commands are above both.
run_like_hotspot "${logged[@]}" -XX:CompileOnly=Hot::calls -XX:JitPlugin="$plugin=greedy" \
    -XX:JitPlugin="$second=no-areas" '-XX:CompileCommand=dontinline,*Square::<init>' -- Hot calls 500000
expect stdout 'Square::area .* failed to inline: no areas'
expect stdout 'Hot::measure .* greedy'
expect stdout 'Square::<init> .* disallowed by CompileCommand'

# Recursion ends though the policy never refuses.
run_like_hotspot "${logged[@]}" -XX:-TieredCompilation -XX:CompileOnly=Inlined::fibonacci \
    -XX:JitPlugin="$plugin=greedy" -- Inlined 30000
expect stdout 'Inlined::fibonacci .* recursive inlining is too deep'
run_like_hotspot "${logged[@]}" -XX:-TieredCompilation -XX:CompileOnly=Inlined::* -XX:JitPlugin="$plugin=erratic" \
    -- Inlined 30000
expect stdout 'the policy gave no reason'

run_like_hotspot "${logged[@]}" -XX:CompileOnly=Hot::* -XX:-PrintInlining -XX:JitPlugin="$plugin=hold-back" \
    -- Hot calls 500000
expect stdout ' 4 +Hot::calls'
expect_no stdout ' [234] +Hot::measure'

run_like_hotspot "${logged[@]}" -XX:CompileOnly=Hot::* -XX:JitPlugin="$plugin=absurd" -- Hot surprises
expect stdout ' 4 +Hot::fickle'
run_like_hotspot "${logged[@]}" -XX:CompileOnly=Hot::* -XX:JitPlugin="$plugin=absurd" -XX:TieredStopAtLevel=3 \
    -- Hot calls 500000
expect stdout ' 3 +Hot::'
expect_no stdout ' 4 +Hot::'
