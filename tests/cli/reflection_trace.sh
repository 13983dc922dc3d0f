#!/bin/bash
# -XX:ReflectionTrace lists what a run has reached, in the form of GraalVM's reachability-metadata.json.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Reflecting

for mode in -XX:+UseReflectionAdapters -XX:-UseReflectionAdapters -XX:ReflectionAccessor=native; do
    run_like_hotspot $mode -XX:ReflectionTrace="$scratch/trace.json" -- Reflecting reach
    python3 - "$scratch/trace.json" <<'END' || fail "$mode wrote:"$'\n'"$(cat "$scratch/trace.json")"
import json, sys

trace = json.load(open(sys.argv[1], encoding="utf-8"))
assert list(trace) == ["reflection"]
entries = trace["reflection"]
assert all(set(entry) <= {"type", "methods", "fields", "serializable", "unsafeAllocated"} for entry in entries)
assert {"type": "no.Such"} in entries
assert {"type": "Reflecting$Till[]"} in entries
assert {"type": {"proxy": ["java.lang.Runnable", "java.lang.Comparable"]}} in entries
assert not any("$Proxy" in entry["type"] or "$$Lambda" in entry["type"] for entry in entries)
assert not any("lambda$" in str(entry) or "Holder" in str(entry) for entry in entries)
# A member that was only looked up, such as total or fee, is covered by its type.
tills = [entry for entry in entries if entry["type"] == "Reflecting$Till"]
tills[0].pop("unsafeAllocated", None)  # if its constructor is called by a method handle
assert tills == [{
    "type": "Reflecting$Till",
    "methods": [{"name": "<init>", "parameterTypes": []},
                {"name": "join", "parameterTypes": ["java.lang.String[]", "int[][]"]},
                {"name": "tax", "parameterTypes": ["long", "int"]}],
    "fields": [{"name": "\U00010437"}]}]
END
done

run 1 "$KILN" -XX:ReflectionTrace="$scratch/missing/trace.json" -version
expect stderr 'cannot write .*missing/trace.json'
