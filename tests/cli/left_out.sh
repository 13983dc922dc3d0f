#!/bin/bash
# Agents and flight recordings are refused by name, and a program with flight recorder events runs.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

for option in -javaagent:none.jar -agentlib:none -agentpath:/none.so -Xrunnone; do
    run 1 "$KILN" "$option" -version
    expect stderr "$option.*no JVMTI"
done
run 1 "$KILN" -XX:StartFlightRecording -version
expect stderr 'no flight recorder'

compile_fixtures FlightEvents
run 0 "$KILN" -cp "$scratch/classes" FlightEvents
expect stdout '^available false, enabled false$'
expect stdout '^Flight Recorder is not supported on this VM$'
