#!/bin/bash
# kiln-log summarises, compares and converts logs, also as people save them.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Watched
kiln_log=("${EMULATOR[@]}" "$KILN_BUILD_DIR/kiln-log")
# record NAME FLAG ARGUMENT...
record() {
    run 0 "$KILN" -Xbatch -XX:-UseDiskCache '-XX:CompileOnly=Watched*::*' "-XX:EventLog=$scratch/$1" "$2" \
        -cp "$scratch/classes" Watched "${@:3}"
}
record plain -XX:+DoEscapeAnalysis plain
record moved -XX:+DoEscapeAnalysis plain with-another-lambda
record surprise -XX:-DoEscapeAnalysis surprise
record called -XX:CompileCommand=dontinline,Watched::opaque plain
record low -XX:TieredStopAtLevel=3 plain

run 0 "${kiln_log[@]}" diff "$scratch/plain" "$scratch/moved" apply
expect stdout '^0 of [2-9] compiled methods differ$'
run 1 "${kiln_log[@]}" diff "$scratch/plain" "$scratch/surprise" pick
expect stdout '^Watched::pick\(\[II\)I$'
expect stdout '^  allocations: Watched.Point at Watched::length @ 0: eliminated -> not eliminated$'
expect stdout '^  deoptimizations: unstable_if at Watched::pick @ 1: 0 -> 1$'
run 1 "${kiln_log[@]}" diff "$scratch/plain" "$scratch/called" pick
expect stdout '^  inlining: Watched::opaque\(I\)I at @ [0-9]+: inlined -> called \(.+\)$'
expect_count stdout 1 1 '^  '
run 1 "${kiln_log[@]}" diff "$scratch/plain" "$scratch/low" pick
expect stdout '^  tier: 4 -> 3$'

run 0 "${kiln_log[@]}" summary "$scratch/surprise"
expect stdout '^ +1  Watched::pick\(\[II\)I: unstable_if at Watched::pick @ 1$'
cp "$scratch/stdout" "$scratch/summary"
{ printf '\357\273\277' && sed 's/$/\r/' "$scratch/surprise" && echo; } >"$scratch/windows"
iconv -t UTF-16 "$scratch/surprise" >"$scratch/wide"
for saved in windows wide; do
    "${kiln_log[@]}" summary - <"$scratch/$saved" | diff "$scratch/summary" -
done

head -c -9 "$scratch/surprise" >"$scratch/cut"
run 0 "${kiln_log[@]}" trace "$scratch/cut" "$scratch/trace"
expect stderr 'warning: the last line is cut short'
python3 tests/cli/fixtures/check_logs.py trace "$scratch/trace"
for slice in 'Watched::pick\(\[II\)I' escape gcc; do
    expect trace "^\{\"ph\":\"X\",\"name\":\"$slice\""
done

sed '3s/.$//' "$scratch/plain" >"$scratch/broken"
run 2 "${kiln_log[@]}" summary "$scratch/broken"
expect stderr 'broken, line 3: this is no JSON'
sed '1s/"version":[0-9]*/"version":999/' "$scratch/plain" >"$scratch/newer"
run 2 "${kiln_log[@]}" summary "$scratch/newer"
expect stderr 'has version 999'
run 2 "${kiln_log[@]}" trace "$scratch/trace" "$scratch/other"
expect stderr 'no log of -XX:EventLog'
run 2 "${kiln_log[@]}" trace "$scratch/cut" "$scratch/plain"
expect stderr 'it is another event log'
run 2 "${kiln_log[@]}" trace "$scratch/plain" "$scratch/plain"
expect plain '"vm_end"'
