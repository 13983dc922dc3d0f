#!/bin/bash
# The VM calls itself kiln, and a program that forks `java` stays on it.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

run 0 "$KILN" -version
expect stderr 'version "25'
expect stderr kiln
run 0 "$KILN_BUILD_DIR/jdk/bin/java" -server -version
expect stderr kiln

compile_fixtures ShowProperties Fork
run 0 "$KILN" -cp "$scratch/classes" -Dgiven='a b=c' ShowProperties java.vm.name java.home given
expect stdout '^java\.vm\.name=.*kiln'
expect stdout "^java\.home=$KILN_BUILD_DIR/jdk$"
expect stdout '^given=a b=c$'

run 0 "$KILN" -cp "$scratch/classes" Fork
expect stdout '^java\.vm\.name=.*kiln'
