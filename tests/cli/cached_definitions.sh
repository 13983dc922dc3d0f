#!/bin/bash
# Classes that a program defines itself leave none of its data in the cache, and an earlier run binds none of its loaders.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
export KILN_CACHE_DIR=$scratch/kept

compile_fixtures Defining
cd "$scratch"
"$JDK/bin/java" -XX:TieredStopAtLevel=1 -cp classes Defining make >/dev/null
eager=(-XX:-TieredCompilation -XX:Tier4InvocationThreshold=2000 -XX:+PrintCompilation -cp classes)

# The number is "dYnAmIc7" in memory.
program=(-Dwide=$((0x3763496d416e5964)) Defining values)
expected=$("$JDK/bin/java" -Xint -cp classes "${program[@]}")
for mode in -Xbatch -Xmixed; do
    run 0 "$KILN" "$mode" -XX:+TrainDiskCache "${eager[@]}" '-XX:CompileOnly=*::applyAsLong,*::last,*::equals,Defining::text' "${program[@]}"
    expect stdout "^$expected\$"
    [[ $mode != -Xbatch ]] || expect_count stdout 7 14 ' 4 +(MadeNumber|MadeText|Dynamic|home.dir.Script|Memory|Shorts|Keys)::applyAsLong'
done
# Code that loads such numbers at run time is kept.
expected=$("$JDK/bin/java" -Xint -cp classes Defining numbers)
for _ in first second; do
    run 0 "$KILN" -XX:+TrainDiskCache -XX:+VerifyIR "${eager[@]}" '-XX:CompileOnly=*::applyAsLong' Defining numbers
    expect stdout "^$expected\$"
done
expect stdout ' 4 +Defining.Numbers::applyAsLong .*disk cache'
for secret in LiTeRaL8 MmNumbR3 WORD dYnAmIc7 sErVeD64 mEmOrY64 sHRt kEy9; do
    ! grep -qa "$secret" "$KILN_CACHE_DIR/kiln-cache.db" || fail "the cache holds $secret"
done
# The numbers of a proxy are only positions.
run 0 "${EMULATOR[@]}" "$KILN_BUILD_DIR/kiln-aot" list
expect stdout '^code .*Proxy[0-9]+::last'

eager+=('-XX:CompileOnly=*::hot,*::take,*::plain')
run 0 "$KILN" -XX:+TrainDiskCache "${eager[@]}" Defining constraint true
expect stdout ' 4 +Defining.Caller::hot'
run 0 "$KILN" "${eager[@]}" Defining constraint false
expect stdout '^one Token: false$'
