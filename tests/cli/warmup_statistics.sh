#!/bin/bash
# kiln-warmup report: its verdicts on series whose truth is known.
# shellcheck source=tests/cli/fixtures/warmup/common.sh
source "$(dirname "$0")/fixtures/warmup/common.sh"

python3 - >data.csv <<'PYTHON'
import random
dice = random.Random(9)
print("machine,benchmark,vm,run,ms")
def series(benchmark, vm, level, runs=1, length=400, machine="a"):
    for run in range(runs):
        own = dice.gauss(1, 0.02) if runs > 1 else 1
        for i in range(1, length + 1):
            print(machine, benchmark, vm, run, level(i) * own + dice.gauss(0, 0.1), sep=",")
series("flat", "base", lambda i: 500 if i == 300 else 100)
series("warmup", "base", lambda i: 200 if i <= 50 else 100)
series("slowdown", "base", lambda i: 300 if i <= 20 else 100 if i <= 150 else 110)
series("unsteady", "base", lambda i: 100 if i <= 350 else 90)
series("alike", "base", lambda i: 100.8 if i <= 350 else 100)
series("short", "base", lambda i: 100, length=3)
for machine, speed in ("a", 1), ("b", 10):
    for vm, ms in ("base", 100), ("twin", 100), ("fast", 50), ("slow", 125):
        series("ratio", vm, lambda i: ms * speed, runs=10, length=10, machine=machine)
# Its interval is narrow and leaves out 1, but the baseline differs from itself by more.
for vm, levels in ("base", [100, 104] * 6), ("twin", [100.2] * 12):
    for run, ms in enumerate(levels):
        print("a", "floor", vm, run, ms, sep=",")
PYTHON
run 0 "$WARMUP" report data.csv -f csv -o out
same "$(cells out/runs.csv benchmark class steady_iteration changepoints outliers | sed -n '1,6s/ *$//p')" \
    "flat flat 1  300
warmup warmup 51 50
slowdown slowdown 151 20 150
unsteady no steady state  350
alike flat 1 350
short too short"
expect stdout '^  a +warmup +base +warmup +1 +51 +10.0 s +100 ms$'
expect stdout '^  a +warmup +base +before steady +50 +200 ms +200 ms$'
expect stdout '^  a +warmup +base +steady +350 +100 ms +100 ms$'
expect stdout '^  b +ratio +base .* (1.0. s|9.. ms) \('
for machine in a b; do
    expect stdout "^  $machine +ratio +twin +steady state +none "
    expect stdout "^  $machine +ratio +fast +steady state +faster +(1.9.|2.0.)× "
    expect stdout "^  $machine +ratio +slow +steady state +slower +0.(7[89]|8[01]).× "
done
same "$(cells out/ratios.csv benchmark measure low difference | awk '/^floor overall/ { print ($3 > 1), $4 }')" '1 none'
run 0 "$WARMUP" report data.csv -f none --delta 0.5% --baseline FAST
expect stdout '^  a +alike +base +no steady state'
expect stdout '^  a +ratio +base +steady state +slower'

# The mean over benchmarks has a floor too.
{ head -n 1 data.csv && grep ,floor, data.csv && grep ,floor, data.csv | sed s/floor/again/; } >floors.csv
run 0 "$WARMUP" report floors.csv -f none
expect_count stdout 3 3 ' twin +all iterations +none .*±'

KILN_BUILD_DIR=${WARMUP%/*}
"$ROOT/bench/warmup/check" changepoints --exhaustive --count 60
"$ROOT/bench/warmup/check" coverage --count 200 --runs 5
