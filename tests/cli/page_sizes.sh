#!/bin/bash
# The VM runs, reaches both compiled tiers and deoptimizes with every size of page that this machine or qemu offers.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Pages 2>"$scratch/warnings"
sizes=("$(getconf PAGESIZE)")
((${#EMULATOR[@]} == 0)) || sizes=(4096 16384 65536)
for size in "${sizes[@]}"; do
    QEMU_PAGESIZE=$size run 0 "$KILN" -Xmx49m -Xbatch -XX:CompileOnly=Pages::hot -XX:+PrintCompilation \
        -XX:+PrintDeoptimization -cp "$scratch/classes" Pages "$scratch/mapped"
    expect stdout "^page $size$"
    expect stdout '^775025051 true true$'
    expect stdout ' 3 +Pages::hot \([0-9]+ bytes\)$'
    expect stdout ' 4 +Pages::hot \([0-9]+ bytes\)$'
    expect stdout '[Dd]eoptimiz'
    expect_no stdout SKIPPED
done
