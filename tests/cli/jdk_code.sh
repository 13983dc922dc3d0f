#!/bin/bash
# A first run gets the build's code for the JDK's hot methods, unless its options would have compiled them otherwise.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Restored
program=(-XX:+PrintCompilation -cp "$scratch/classes" Restored hash)
shipped='^ *[0-9]+ +[0-9]+ +4 .*\(snapshot\)$'

run 0 "$KILN" "${program[@]}"
expect stdout '^wrong hashes: 0$'
[[ ${#EMULATOR[@]} -gt 0 ]] || expect stdout "$shipped" # an emulated build ships only a few methods
# The characters at the end fail a guard of the shipped code, which must then go.
run 0 "$KILN" -XX:+PrintDeoptimization "${program[@]}"
awk '/\(snapshot\)$/ { shipped[$2] } /deoptimized/ && $2 in shipped && ++failures[$2] > 1000 { exit 1 }' \
    "$scratch/stdout" || fail_last_run "shipped code stayed in use although its guards kept failing"
for option in -Xshare:off -XX:TieredStopAtLevel=3; do
    run 0 "$KILN" "$option" "${program[@]}"
    expect stdout '^wrong hashes: 0$'
    expect_no stdout "$shipped"
done
