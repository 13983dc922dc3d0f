#!/bin/bash
# Guards, stack maps, stack walks, resuming and unwinding work with libgccjit alone (tests/scheme/scheme.c).
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

tests/scheme/build scheme "$scratch" "$TARGET_CPU" "${EMULATOR:+$KILN_BUILD_DIR/cross/}cc"
run 0 "${EMULATOR[@]}" "$scratch/scheme" "$KILN_BUILD_DIR/jdk/lib/kiln/kiln-worker"
for effort in 0 1 2; do
    for step in 'call sites' 'guard fails' resume unwinds; do
        expect stdout "^effort $effort: .*$step"
    done
done
