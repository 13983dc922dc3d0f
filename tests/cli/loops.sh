#!/bin/bash
# GCC vectorises a counted loop, and a predicate that fails costs only its own loop.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Loops

KILN_GCC_ASSEMBLY=$scratch/vectors.s run_like_hotspot -Xbatch -XX:CompileOnly=Loops::largest -- Loops vectors
run 0 cat "$scratch/vectors.s"
expect stdout 'pmaxsd|pcmpgtd|smax\s+v'

run_like_hotspot -Xbatch -XX:CompileOnly=Loops::findThenSum -XX:+PrintDeoptimization -- Loops predicates
# Five thousand calls would fail the first loop's predicate. The second loop still has its own after the recompile.
expect_count stdout 1 50 'loop_predicate'
expect_count stdout 1 1 'hoisted_check'
