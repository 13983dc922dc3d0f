#!/bin/bash
# No intrinsic makes GCC call a library, which would leave its caller uncompiled.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Arithmetic

run_like_hotspot -Xbatch -XX:CompileThresholdScaling=0.1 -XX:+PrintCompilation -- Arithmetic
expect stdout ' 3 +Arithmetic::all'
expect stdout ' 4 +Arithmetic::all'
expect_no stdout 'COMPILE SKIPPED'
