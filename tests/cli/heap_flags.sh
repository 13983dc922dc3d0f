#!/bin/bash
# The flags that change what the heap does, each beside a run without it.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures HeapFlags
program=(-cp "$scratch/classes" HeapFlags)

run 0 "$KILN" "${program[@]}" collect
expect stdout 'Old Generation: 1$'
run 0 "$KILN" -XX:+DisableExplicitGC "${program[@]}" collect
expect stdout 'Old Generation: 0$'

run 0 "$KILN" -Xms256m "${program[@]}" resident
expect stdout '^over 256 MB: false$'
run 0 "$KILN" -Xms256m -XX:+AlwaysPreTouch "${program[@]}" resident
expect stdout '^over 256 MB: true$'

run 3 "$KILN" -Xmx16m -XX:+ExitOnOutOfMemoryError "${program[@]}" exhaust
expect stdout '^Terminating due to java.lang.OutOfMemoryError: Java heap space$'
expect_no stdout caught

# Ending at once does not cost the event log its last lines: it has as many collections as -Xlog:gc.
run 3 "$KILN" -Xmx16m -XX:+ExitOnOutOfMemoryError -Xlog:gc "-XX:EventLog=$scratch/events" "${program[@]}" exhaust
pauses=$(grep -c Pause "$scratch/stdout")
expect_count events "$pauses" "$pauses" '"event":"collection"'
