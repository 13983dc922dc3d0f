#!/bin/bash
# The extreme class files of bench/limits give HotSpot's results: cold, from the disk cache, and in every tier.
# Past one of kiln's own limits there is a clear error. With the argument `record`, HotSpot writes the expected results.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

large=({straight,calls,branches,dense_switch,sparse_switch,loop_sequence,try_sequence,try_nest}/1 same_range/8
    {deep_stack,debug_tables,stack_maps,constants,fields,signatures}/1 methods/2 {nested_loops,live_locals}/4 chain/20
    {backward_jumps,subroutines,overloads}/8 {missing_classes,interfaces,growing_chain,loaders}/32
    {subclasses,nest,lambdas,diamonds}/100)
hot=({straight,calls,branches,dense_switch,sparse_switch,nested_loops,loop_sequence,backward_jumps}/100
    {try_sequence,try_nest,live_locals,deep_stack,subroutines}/100 {same_range,stack_maps}/400 signatures/2)
# shellcheck disable=SC2034
bulky=(nested_loops/1 loop_sequence/1 try_sequence/1)

quick=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
classes=$scratch/classes
"$JDK/bin/javac" "${quick[@]/#/-J}" -d "$classes" bench/limits/*.java tests/cli/fixtures/BeyondLimits.java
"$JDK/bin/java" "${quick[@]}" -cp "$classes" Extremes "$scratch" "${large[@]}" "${hot[@]}" nested_loops/1 chain/4 diamonds/4

# exercise SHAPES CALLS COMMAND...: SHAPES names an array.
exercise() {
    local -n shapes=$1
    local jars=("${shapes[@]/\//-}")
    jars=("${jars[@]/#/$scratch/}")
    jars=("${jars[@]/%/.jar}")
    run 0 "${@:3}" -cp "$classes$(printf ':%s' "${jars[@]}")" Exercise "$2" "${jars[@]}"
}

# check SHAPES CALLS KILN_OPTION...
check() {
    local expected=tests/cli/fixtures/extremes/$1.out
    if [[ $mode == record ]]; then
        # HotSpot takes minutes to verify some of these, or to find the references in their frames.
        exercise "$1" "$2" "$JDK/bin/java" -Xint -Xss512m -XX:+DisableExplicitGC -Xmn1g -XX:MetaspaceSize=1g \
            -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote
        cp "$scratch/stdout" "$expected"
    fi
    exercise "$1" "$2" "$KILN" "${@:3}"
    grep '^[a-z_]* [0-9]' "$scratch/stdout" | diff "$expected" - || fail_last_run "printed other results than HotSpot"
}

mode=${1:-}
check large 2 -XX:AOTCacheOutput="$scratch/trained" -XX:TieredStopAtLevel=2
check large 2 -XX:AOTMode=on -XX:AOTCache="$scratch/trained" -XX:TieredStopAtLevel=2

# HotSpot follows all 2^250 paths. The constants 2 and 1 and the last default method's 498 give this.
run 0 "$KILN" -cp "$classes:$scratch/diamonds-4.jar" Exercise 1 "$scratch/diamonds-4.jar"
expect stdout "^diamonds 503 $(((2 * 31 + 1) * 31 + 498)) "

compiled=(-Xbatch -XX:CompileThresholdScaling=0.01 -XX:+VerifyIR -XX:+PrintCompilation -XX:CompileCommand=quiet
    '-XX:CompileCommand=compileonly,*Entry::run')
check hot 300 "${compiled[@]}"
for shape in "${hot[@]%/*}"; do
    expect stdout " 4 +$shape\.Entry::run \([0-9]+ bytes\)$"
done
check bulky 100 "${compiled[@]}"
for excess in slots loops handlers; do
    expect stdout "COMPILE SKIPPED: too many $excess for its length"
done

for path in -Xbootclasspath/a: -Djava.class.path="$classes:"; do
    run 0 "$KILN" -Xint -cp "$classes" "$path$scratch/chain-4.jar" BeyondLimits chain.C9999
    expect_count stdout 2 2 '^(65,000 slots|10 subroutines): ran$'
    expect_count stdout 2 2 "^(65,534 slots|30 subroutines): java.lang.InternalError: void .*\.run\(\) is beyond kiln's limits"
    expect_count stdout 3 3 '^(large frames.*|unloaded superclasses): java.lang.StackOverflowError$'
done
