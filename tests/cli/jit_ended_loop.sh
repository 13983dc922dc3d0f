#!/bin/bash
# A loop that ends while it waits for the worker gets code for its method's next call instead.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures EndedLoop
cat >"$scratch/held" <<EOF
#!/bin/sh
touch "$scratch/started"
until [ -e "$scratch/go" ]; do sleep 0.05; done
exec ${EMULATOR[*]} "$KILN_BUILD_DIR/jdk/lib/kiln/kiln-worker"
EOF
chmod +x "$scratch/held"

run 0 "$KILN" "-XX:CompilerWorker=$scratch/held" -XX:+PrintCompilation -XX:CompileCommand=quiet \
    '-XX:CompileCommand=compileonly,EndedLoop::o*' -cp "$scratch/classes" EndedLoop "$scratch"
expect stdout ' [34] +EndedLoop::once \('
expect_count stdout 0 0 'EndedLoop::once @'
