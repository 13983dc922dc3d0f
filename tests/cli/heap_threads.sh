#!/bin/bash
# The collector's threads exist only when they are of use, and an idle program's memory goes back to the system.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures IdleHeap
program=(-Xint -Xmx400m -Xlog:gc -cp "$scratch/classes" IdleHeap)

run 0 "$KILN" -XX:ParallelGCThreads=3 -XX:ParallelGCDelay=0 "${program[@]}"
expect_no stdout '^kiln (collector|idle)$'

run 0 "$KILN" -XX:ParallelGCThreads=3 -XX:ParallelGCDelay=0 -XX:IdleGCDelay=100 "${program[@]}" 120
expect stdout 'Pause Full \(Idle\)'
expect stdout '^gave back: true$'
expect stdout '^intact: 4000$'
expect_count stdout 1 2 '^kiln collector$'

run 0 "$KILN" -XX:ActiveProcessorCount=1 -XX:ParallelGCDelay=0 -XX:IdleGCDelay=0 "${program[@]}" 0
expect stdout '^gave back: false$'
expect_no stdout '^kiln (collector|idle)$'

# What -Xms asks for is never given back, so there is nothing to watch for.
run 0 "$KILN" -Xms400m -XX:IdleGCDelay=100 "${program[@]}" 0
expect_no stdout '^kiln idle$'
