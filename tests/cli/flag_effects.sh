#!/bin/bash
# Flags that kiln shares with HotSpot change what a program sees.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Probe 2>/dev/null
probe=(-cp "$scratch/classes" Probe)

# changes OPTION WITHOUT WITH ARGUMENT...
changes() {
    run 0 "$KILN" "${probe[@]}" "${@:4}"
    expect stdout "^$2\$"
    run 0 "$KILN" "$1" "${probe[@]}" "${@:4}"
    expect stdout "^$3\$"
}

changes -XX:AutoBoxCacheMax=1000 false true boxes
changes --add-opens=java.base/java.lang=ALL-UNNAMED false true opens
changes -XX:+DisableExplicitGC true false collects
changes -XX:+ShowHiddenFrames 2 3 frames

run 0 "$KILN" "${probe[@]}" finalizes 60
expect stdout '^true$'
run 0 "$KILN" --finalization=disabled "${probe[@]}" finalizes 0
expect stdout '^false$'

run 0 "$KILN" "${probe[@]}" signals
run 1 "$KILN" -Xrs "${probe[@]}" signals
expect stderr 'Signal already used by VM or OS: SIGTERM'

run 1 "$KILN" -XX:MaxDirectMemorySize=1m "${probe[@]}" direct
expect stderr 'OutOfMemoryError: .* limit: 1048576'
run 3 "$KILN" -Xmx16m -XX:+ExitOnOutOfMemoryError "${probe[@]}" heap
expect stdout '^Terminating due to java.lang.OutOfMemoryError: Java heap space$'
