# shellcheck shell=bash
# What the scheme tests of both CPUs share. Source it after tests/harness.sh.

# check_scheme COMMAND...
check_scheme() {
    run 0 "$@"
    local effort step
    for effort in 0 1 2; do
        for step in 'call sites' 'guard fails' resume unwinds; do
            expect stdout "^effort $effort: .*$step"
        done
    done
}

check_scheme_natively() {
    tests/scheme/build scheme "${scratch:?}" "$(uname -m)"
    check_scheme "$scratch/scheme" "$scratch/kiln-worker"
}
