#!/bin/bash
# The tutorial on adding a pass works as it is written.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/cli/fixtures/tutorial.bash
source tests/cli/fixtures/tutorial.bash

follow docs/tutorial-pass.md
