#!/bin/bash
# Includes point one way (docs/architecture.md).
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# forbid HEADER_PATTERN GREP_ARGUMENT...
forbid() {
    ! grep -rnE --include='*.[chS]' "^\s*#\s*include\s*[\"<]($1)" "${@:2}" || fail "These includes break the layering."
}

forbid 'jit/|runtime/' vm
forbid 'runtime/' jit
forbid 'tools/' vm jit runtime
forbid 'vm/[^b]' vm/base
forbid 'jit/(build|passes|lower|policy)/' jit/ir
forbid 'jit/([^b]|build/)' jit/backend
forbid 'libgccjit' --exclude-dir=backend vm jit runtime
forbid '\.\./' vm jit runtime
