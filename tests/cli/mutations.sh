#!/bin/bash
# kiln survives damaged class files, and agrees with HotSpot about them.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

run 0 tests/mutations/compare 1500
expect stdout '^1500 mutants, [1-9][0-9]{2} valid, [1-9][0-9]{2} run; 0 disagreements'
