#!/bin/bash
# Each way for a program to end gives its exit status, and runs the shutdown hooks unless it halts.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Ending
for ending in return:0 daemon:0 exit:42 outlive:3 throw:1; do
    run "${ending#*:}" "$KILN" -cp "$scratch/classes" Ending "${ending%:*}"
    expect stdout '^hook ran$'
done
expect stderr '^Exception in thread "main" java\.lang\.IllegalStateException: on purpose$'
expect stderr 'at Ending\.main\(Ending\.java:[0-9]+\)$'

run 7 "$KILN" -cp "$scratch/classes" Ending halt
expect_no stdout 'hook ran'
