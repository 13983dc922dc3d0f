#!/bin/bash
# The compilers obey -XX:CompileCommand.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Hinted

# hinted 'COMMAND...' [ARGUMENT]
hinted() {
    local commands
    read -ra commands <<<"quiet compileonly,Hinted::hot $1"
    run 0 "$KILN" -Xbatch -XX:-TieredCompilation -XX:+PrintCompilation -XX:+PrintInlining -XX:MaxInlineSize=20 \
        -XX:FreqInlineSize=20 "${commands[@]/#/-XX:CompileCommand=}" -cp "$scratch/classes" Hinted "${@:2}"
}

hinted '' measure
expect stdout ' 4 +Hinted::hot '
expect_no stdout ' 4 +(java\.|Hinted::(repeat|small))'
expect stdout '@ .* Hinted::small \([0-9]+ bytes\) +trivial'
expect stdout '@ .* Hinted::large .*failed to inline'
expect stdout '^bytes for each call: 0$'

hinted 'dontinline,*::sm* inline,*inted.large(I) blackhole,Hinted::consume' measure
expect stdout '@ .* Hinted::small .*failed to inline: disallowed by CompileCommand'
expect stdout '@ .* Hinted::large \([0-9]+ bytes\) +force inline by CompileCommand'
expect stdout '^bytes for each call: (8|16)$'

hinted 'dontinline,Hinted::small(J) compileonly,Hinted::large exclude,*int*::large'
expect stdout '@ .* Hinted::small \([0-9]+ bytes\) +trivial'
expect stdout '@ .* Hinted::large .*failed to inline: excluded by CompileCommand'
expect_no stdout ' 4 +Hinted::large'
