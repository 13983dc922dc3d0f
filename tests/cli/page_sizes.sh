#!/bin/bash
# With every size of page that this machine or qemu offers, the VM starts from a snapshot, reaches each tier,
# deoptimizes, and finds its code in the disk cache the second time.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Pages Restored 2>"$scratch/warnings"
export KILN_CACHE_DIR=$scratch/kept

# pages SUFFIX OPTION...: the suffix is that of the lines for GCC's tiers.
pages() {
    run 0 "$KILN" -Xshare:on -Xmx49m -Xbatch -XX:CompileOnly=Pages::hot -XX:+PrintCompilation -XX:+PrintDeoptimization \
        "${@:2}" -cp "$scratch/classes" Pages "$scratch/mapped"
    expect stdout "^page $size$"
    expect stdout '^775025051 true true$'
    expect stdout ' 2 +Pages::hot \([0-9]+ bytes\)$'
    expect stdout " 3 +Pages::hot \([0-9]+ bytes\)$1$"
    expect stdout " 4 +Pages::hot \([0-9]+ bytes\)$1$"
    expect stdout '[Dd]eoptimiz'
    expect_no stdout SKIPPED
}

cold_and_warm() {
    pages '' "$@"
    expect_no stdout 'disk cache'
    pages ' +\(disk cache\)' "$@"
}

size=$(getconf PAGESIZE)
cold_and_warm
((${#EMULATOR[@]})) || exit 0

# The JDK keeps the size in a constant, so neither the snapshot nor the cached code serves for another.
for size in 16384 65536; do
    export QEMU_PAGESIZE=$size
    run 1 "$KILN" -Xshare:on -version
    expect stderr 'another CPU'
    run 0 "$KILN" -XX:+MakeSnapshot "-XX:SnapshotFile=$scratch/snapshot" -Xmx100m -cp "$scratch/classes" Restored text
    cold_and_warm "-XX:SnapshotFile=$scratch/snapshot"
done
