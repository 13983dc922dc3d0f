#!/bin/bash
# docs/flags.md is in step with the flag table.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

tools/flags-doc >"$scratch/flags.md"
diff docs/flags.md "$scratch/flags.md" || fail "Run: tools/flags-doc >docs/flags.md"
