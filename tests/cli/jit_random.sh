#!/bin/bash
# Seeded random methods give HotSpot's results in both compiled tiers, also when they keep leaving them.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

"$JDK/bin/javac" -d "$scratch/classes" tests/java/interpreter/RandomBytecode.java
run_like_hotspot -Xbatch -XX:CompileThresholdScaling=0.004 -XX:+VerifyIR -XX:DeoptimizeEvery=101 -XX:+PrintCompilation \
    '-XX:CompileCommand=compileonly,Generated*::*' -- RandomBytecode 1 130
expect_count stdout 50 1000 ' 4 +Generated'
