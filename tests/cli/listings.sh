#!/bin/bash
# The printers: assembly, the XML log, the IR in each form, profiles and the code cache.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

tools/install-packages graphviz
compile_fixtures Watched
check() { python3 tests/cli/fixtures/check_logs.py "$1" "$scratch/$2"; }
watched=(-Xbatch '-XX:CompileOnly=Watched*::*' '-XX:CompileCommand=dontinline,Watched::opaque' -cp "$scratch/classes" Watched)

# Code from a run with no instruments has no lines, so GCC must find them again.
KILN_CACHE_DIR=$scratch/warm run 0 "$KILN" "${watched[@]}" surprise
for cache in cold warm; do
    [[ $cache == cold ]] && origin='' || origin='   \(disk cache\)'
    KILN_CACHE_DIR=$scratch/$cache run 0 "$KILN" -XX:CompileCommand=print,Watched::pick -XX:+LogCompilation \
        "-XX:LogFile=$scratch/xml" "${watched[@]}" surprise
    check listing stdout
    expect stdout "^Compiled method \(c2\) .* 4 +Watched::pick \([0-9]+ bytes\)$origin$"
    expect_no stdout '^Compiled method .*Watched::add'
    expect_count stdout 3 9 ';\*iaload \{guard range_check\}$'
    expect stdout ';\*invokestatic Watched::opaque \{call Watched::opaque\}$'
    expect stdout '; \{method Watched::opaque\}$'
    expect stdout '\{exit: deoptimize after guard .*unstable_if'
    expect stdout '; - Watched::length@[0-9]+ \(line 10\)$'
    check xml xml
    expect xml "^<nmethod .* compiler='c2' level='4' .*entry='0x[0-9a-f]+' .*method='Watched pick \(\[II\)I'"
    for tag in inline_success inline_fail 'uncommon_trap bci' 'uncommon_trap compile_id' eliminate_allocation; do
        expect xml "^<${tag}[ =]"
    done
    expect xml '^  0x[0-9a-f]{16}: '
    [[ -n $origin ]] || expect stdout '^Compiled method \(c1\) .* 2 +Watched::pick '
done

cold=(-XX:-UseDiskCache "${watched[@]}")
run 0 "$KILN" -XX:PrintIR=before:escape,escape,registers,c,vectorizer -XX:PrintIRFilter=Watched::pick,Watched::add \
    -XX:PrintProfile=Watched::pick -XX:+PrintCodeCache "${cold[@]}" surprise
for form in 'before escape' 'after escape' 'as registers' 'as c'; do
    expect stdout "^# int Watched.pick\(int\[\], int\) $form$"
done
expect_no stdout '^# int Watched.opaque'
expect stdout '^Watched::add@[0-9]+ \(line 21\): optimized: loop vectorized'
expect stdout '^f0 \('
expect stdout '^  goto b[0-9]+;$'
expect stdout '^# profile of Watched::pick\(\[II\)I$'
expect stdout '^ +taken [1-9][0-9]+, not taken [01]$'
expect stdout '^ +failed guard: unstable_if$'
expect stdout '^CodeCache: size=[0-9]+Kb used=[1-9][0-9]*Kb '
run 1 "$KILN" -XX:PrintIR=before:nonesuch -version
expect stderr "no pass 'nonesuch'"
run 1 "$KILN" -XX:PrintIR=build -XX:PrintIRFilter=pick -version
expect stderr "PrintIRFilter: 'pick': .*String::indexOf"

run 0 "$KILN" -XX:+PrintAssembly -XX:+PrintCompilation -XX:+PrintInlining -XX:+PrintMethodData -verbose:class \
    -XX:PrintIR=build,registers -XX:PrintIRFormat=dot "-XX:PrintIRFile=$scratch/dot" "-XX:EventLog=$scratch/log" \
    -XX:+LogCompilation "-XX:LogFile=$scratch/xml" "${cold[@]}" names
check listing stdout
check events log
check xml xml
name='Odd<"'\''&>\\\\u000a\\u0000é\\ud800 😀_*'
expect stdout " 4 +Watched.$name::applyAsInt "
expect_no stdout '^(.u0000|中)'
expect log '"Watched.Odd<\\"'\''&>\\\\\\n\\u0000é\\\\ud800 😀_*::odd\\"'\''\\n中_*\(I\)I"'
dot -Tplain "$scratch/dot" >"$scratch/layout" 2>"$scratch/complaints"
expect layout '^edge b0 b'
expect_no complaints .
run 0 "${EMULATOR[@]}" "$KILN_BUILD_DIR/kiln-log" summary "$scratch/log" Odd
expect stdout "Watched.$name::applyAsInt"
