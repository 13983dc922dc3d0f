#!/bin/bash
# vm/ uses nothing above it, jit/ uses only vm/, and only the backend knows libgccjit.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# forbid HEADER_PATTERN GREP_ARGUMENT...
forbid() {
    ! grep -rnE --include='*.[chS]' "^\s*#\s*include\s*[\"<]($1)" "${@:2}" || fail "These includes break the layering."
}

forbid 'jit/|runtime/' vm
forbid 'runtime/' jit
forbid 'libgccjit' --exclude-dir=backend vm jit runtime
forbid '\.\./' vm jit runtime
