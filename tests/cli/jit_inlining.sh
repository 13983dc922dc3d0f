#!/bin/bash
# The inliner's verdicts: type switches, early exits, order of benefit, and streams in spite of polluted profiles.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Inlined

# compiling METHODS OPTION...: only those methods of the fixture are compiled, so the log has only their calls.
compiling() {
    local methods=Inlined::${1//,/,Inlined::}
    run_like_hotspot -Xbatch -XX:-TieredCompilation -XX:+PrintCompilation -XX:+PrintInlining -XX:CompileOnly="$methods" \
        "${@:2}" -- Inlined 100000
}

compiling value,fibonacci
expect_count stdout 4 4 'Inlined[$][A-Za-z]+::cents .* trivial'
expect_count stdout 0 0 'virtual call'
expect stdout 'Inlined::fibonacci .* inline \(early exits only\)'

# There is room for one callee, and the later one runs more often.
compiling ranked -XX:InlineNodeBudget=4
expect stdout 'Inlined::early .* failed to inline: node budget is spent'
expect stdout 'Inlined::late \([0-9]+ bytes\) +inline'

# Each stream would take some 300 bytes, and each exception more.
compiling pipeline,quotient -XX:+StressHotSpots -Xmn1m -verbose:gc
expect_count stdout 2 2 'Inlined::lambda[$]pipeline'
expect_count stdout 0 0 'virtual call'
expect_count stdout 0 15 'Pause Young'
