#!/bin/bash
# A worker leaves when it is idle, and one that is lost is replaced. If that keeps failing, it costs one warning and no result.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Hot
unset KILN_EMULATED_OBJECTS
expect_one_warning() {
    expect_count stderr 1 1 .
    expect stderr "^kiln: warning: .*$1.*nothing more is compiled$"
}

run_like_hotspot -Xbatch -XX:+PrintCompilation -- Hot worker-dies
expect stdout ' 4 +Hot::fickle '
expect_count stderr 0 0 .

run 0 "$KILN" -Xbatch -XX:+PrintCompilation -cp "$scratch/classes" Hot worker-leaves
expect stdout '^workers: 1, then 0, then 1$'
expect stdout ' 4 +Hot::fickle '

run 0 prlimit --nofile=100 "$KILN" -XX:-UseDiskCache -XX:CompileCommand=quiet '-XX:CompileCommand=compileonly,Hot::*' -cp "$scratch/classes" Hot no-descriptors
expect stdout '^workers: 1$'
expect_count stderr 0 0 .

run_like_hotspot -Xbatch "-XX:CompilerWorker=$scratch/missing" -- Hot surprises
if ((${#EMULATOR[@]})); then
    expect_one_warning 'could not be loaded' # under qemu, posix_spawn does not learn why its child failed
else
    expect_one_warning "$scratch/missing"
fi

printf '#!/bin/sh\nexec sleep 600\n' >"$scratch/hangs"
chmod +x "$scratch/hangs"
run_like_hotspot -Xbatch "-XX:CompilerWorker=$scratch/hangs" -XX:CompilerTimeout=300 -- Hot surprises
expect_one_warning CompilerTimeout

run 0 env PATH="$scratch" "$KILN" -Xbatch -cp "$scratch/classes" Hot calls 100000
expect stdout '^7[0-9]{6}$'
expect_one_warning assembler
