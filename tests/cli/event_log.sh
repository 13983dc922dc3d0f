#!/bin/bash
# -XX:EventLog keeps to its documented schema, and survives a kill, a full disk and a second VM.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

"${EMULATOR[@]}" "$KILN_BUILD_DIR/kiln-log" schema | diff docs/events.md - || fail "Run: build/kiln-log schema >docs/events.md"

compile_fixtures Watched
watched=(-Xbatch -XX:-UseDiskCache '-XX:CompileOnly=Watched*::*' -cp "$scratch/classes" Watched)
run 0 "$KILN" "-XX:EventLog=$scratch/run-%p.jsonl" -Xms8m "${watched[@]}" heap
mv "$scratch"/run-[0-9]*.jsonl "$scratch/log"
python3 tests/cli/fixtures/check_logs.py events "$scratch/log"
for kind in class_load compile_queue compile_start compile_step compile_batch install inlining elimination not_entrant \
    collection heap_resize safepoint vm_end; do
    expect log "^\{\"event\":\"$kind\""
done
expect log '"elimination".*"scope":"Watched::length\(II\)I","class":"Watched.Point","places":0,.*"method":"Watched::pick'
expect log '"inlining".*"tier":4.*"callee":"Watched::length\(II\)I".*"inlined":true,"reason":"[a-z]'

# The program's System.nanoTime() falls between the last collection and the end.
time_of() { grep "\"event\":\"$1\"" "$scratch/log" | tail -n 1 | grep -Eo "\"$2\":[0-9]+" | cut -d: -f2; }
printed=$(($(sed -n 's/^nanoTime //p' "$scratch/stdout") - $(time_of header nano_time)))
(($(time_of collection time_nanos) < printed && printed < $(time_of vm_end time_nanos))) || fail "The clocks disagree."

"$KILN" "-XX:EventLog=$scratch/killed" -XX:EventLogOmit=class_load "${watched[@]}" linger >"$scratch/lingering" &
vm=$!
until grep -q '^sum' "$scratch/lingering" && grep -q '"install".*Watched::add.*"tier":4' "$scratch/killed"; do
    kill -0 $vm
    sleep 0.05
done
run 0 "$KILN" "-XX:EventLog=$scratch/killed" -version
kill -KILL $vm
wait $vm 2>/dev/null || true
expect stderr "is being written already, so this goes to '$scratch/killed\.[0-9]+'"
python3 tests/cli/fixtures/check_logs.py events "$scratch/killed"
expect_no killed '"(class_load|vm_end)"'

for flag in -XX:EventLog '-XX:+LogCompilation -XX:LogFile' '-XX:PrintIR=build -XX:PrintIRFile'; do
    read -ra options <<<"$flag"
    options[-1]+="=$scratch/absent/log"
    run 1 "$KILN" "${options[@]}" -version
    expect stderr "^kiln: ${flag##* }: cannot open .*/absent/log': No such file"
done
run 0 "$KILN" -XX:EventLog=/dev/full -cp "$scratch/classes" Watched plain
expect_count stderr 1 1 'warning: -XX:EventLog: .*No space left'
expect stdout '^sum '
run 1 "$KILN" "-XX:EventLog=$scratch/log" -XX:EventLogOmit=inlinin -version
expect stderr "'inlinin' is none of: .* inlining "
