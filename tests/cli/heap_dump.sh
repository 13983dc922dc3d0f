#!/bin/bash
# VisualVM's reader finds a program's objects and threads in a heap dump, which is private and overwrites nothing.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/cli/fixtures/attached.bash
source tests/cli/fixtures/attached.bash

tools/install-packages visualvm
reader=$(echo /usr/share/visualvm/visualvm/modules/*-jfluid-heap.jar)
compile_fixtures Attached Exhausting

start_attached -Xmx100m
echo old | tee "$scratch/kept.hprof" >"$scratch/replaced.hprof"
printf '%s\n' "GC.heap_dump -gz=1 -all 'with space %p.gz'" 'GC.heap_dump -overwrite replaced.hprof' \
    'GC.heap_dump kept.hprof' >"$scratch/commands"
tool 1 jcmd "$pid" -f "$scratch/commands"
expect_count stdout 2 2 '^Heap dump file created'
expect stderr 'Unable to create kept.hprof: File exists'
tool 0 jmap "-dump:live,file=$scratch/jmap.hprof" "$pid"
stop_attached
[[ $(cat "$scratch/kept.hprof") == old ]] || fail "A dump has overwritten a file."
[[ $(stat -c %a "$scratch"/{replaced,jmap}.hprof) == $'600\n600' ]] || fail "Others can read a dump."
gzip -dc "$scratch/with space $pid.gz" >"$scratch/unpacked.hprof"

run 0 "$JDK/bin/java" -XX:TieredStopAtLevel=1 -cp "$reader" tests/cli/fixtures/ReadHeapDump.java \
    "$scratch"/{replaced,unpacked}.hprof
expect_count stdout 2 2 '^sum 761995$'
expect_count stdout 2 2 '^Attached.Größe -7 2\.5$'
expect_count stdout 2 2 '^squares 400000 1600000000$'
expect_count stdout 2 2 '^local 1 in Attached\.holdLocal\(Attached\.java:[0-9]+\) of a java\.lang\.Thread$'
expect_count stdout 2 2 '^local 2 in Attached\.holdLocal\(Attached\.java:[0-9]+\) of a java\.lang\.VirtualThread$'
expect_count stdout 1 1 '^unreachable percent [0-9]$' # after the collection, only what soft references hold

mkdir "$scratch/dumps"
run 0 "$KILN" -Xmx16m -XX:+HeapDumpOnOutOfMemoryError "-XX:HeapDumpPath=$scratch/dumps" -cp "$scratch/classes" \
    Exhausting "$scratch/béan.hprof"
expect_count stdout 1 1 '^Heap dump file created'
expect_count stdout 2 2 '^caught java\.lang\.OutOfMemoryError'
expect stdout '^caught java\.io\.IOException: File exists$'
(($(stat -c %s "$scratch"/dumps/java_pid*.hprof) > 12000000)) || fail "The dump lacks what filled the heap."
[[ $(head -c 18 "$scratch/béan.hprof") == 'JAVA PROFILE 1.0.2' ]] || fail "The bean has written no dump."
run 1 "$KILN" -XX:+HeapDumpOnOutOfMemoryError "-XX:HeapDumpPath=$scratch/absent/x.hprof" -version
expect stderr "HeapDumpPath: cannot write to the folder '$scratch/absent'"
