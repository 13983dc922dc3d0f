#!/bin/bash
# Guards, stack maps, stack walks, resuming and unwinding work on x86-64 (tests/scheme/scheme.c).
source "$(dirname "$0")/../harness.sh"
source tests/scheme/check.sh

[[ $(uname -m) == x86_64 ]] || skip "this machine is not x86-64"
check_scheme_natively
