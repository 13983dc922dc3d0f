#!/bin/bash
# Constant and profiled members and handles fold to their inlined targets, with no boxes and no argument array.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Reflecting

# inlining METHOD TARGETS: the log of compiling only that method, while the held Method has so many values.
inlining() {
    run_like_hotspot -Xbatch -XX:-TieredCompilation -XX:CompileCommand=quiet "-XX:CompileOnly=Reflecting::$1" \
        -XX:+PrintCompilation -XX:+PrintInlining -XX:+PrintDeoptimization -- Reflecting hot "$2" 20000
}
inlined='bytes\) +(inline|trivial|force)'

inlining constant 1
expect stdout "Method::invoke .*$inlined"
expect stdout "DirectMethodHandleAccessor::invoke .*$inlined"
expect stdout "Till::total .*$inlined"
expect_no stdout 'verifyAccess'

for targets in 1 2 3; do
    inlining held $targets
    expect_count stdout $targets $targets "Till::[a-z]+ .*$inlined"
    # The last call is of the third method.
    expect_count stdout $((targets < 3)) $((targets < 3)) 'deoptimized at Reflecting::held .*type_profile'
done

inlining handle 1
expect stdout "Till::tax .*$inlined"

# Five million rounds of boxes and arrays would fill the nursery about two hundred times.
run_like_hotspot -Xbatch -XX:-TieredCompilation -XX:CompileOnly='Reflecting::*' -Xmn4m -verbose:gc -- Reflecting hot 2 5000000
expect_count stdout 0 8 'Pause Young'

# Likewise where the members differ in arity, so that the array's length is no constant.
run_like_hotspot -Xbatch -XX:-TieredCompilation -XX:+StressHotSpots -XX:CompileOnly='Reflecting::*' -Xmn4m -verbose:gc \
    -- Reflecting mixed 5000000
expect_count stdout 0 4 'Pause Young'
