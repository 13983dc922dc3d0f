#!/bin/bash
# The tutorial on finding a deoptimization loop works as it is written.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/cli/fixtures/tutorial.bash
source tests/cli/fixtures/tutorial.bash

follow docs/tutorial-deoptimization.md
