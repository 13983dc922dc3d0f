#!/bin/bash
# Every pass can be timed, dumped and switched off by name.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Hot
compiled=(-Xbatch -XX:CompileOnly=Hot::* -XX:+VerifyIR -XX:+CITime)
run 1 "$KILN" -XX:DisablePasses=nonesuch -version
read -ra passes <<<"$(sed -n 's/.*the names are \(.*\) and all.*/\1/p' "$scratch/stderr" | tr -d ,)"
((${#passes[@]} > 5)) || fail "The error does not list the passes."

run_like_hotspot -Xbatch -XX:CompileOnly=Hot::* -XX:PrintIR=all -- Hot calls 500000
result=$(tail -n 1 "$scratch/stdout")
for pass in build "${passes[@]}"; do
    expect stdout "^# .*Hot.* after $pass$"
done

run 0 "$KILN" "${compiled[@]}" -cp "$scratch/classes" Hot calls 500000
for step in build "${passes[@]}" lower gcc; do
    expect stdout "^4 +$step +[1-9][0-9]* +[0-9]+\.[0-9]{3}$"
done

run 1 "$KILN" -XX:DisablePasses=expand -version
expect stderr 'cannot do without it'
for pass in "${passes[@]/expand/escape}"; do
    run 0 "$KILN" "${compiled[@]}" -XX:DisablePasses="$pass" -cp "$scratch/classes" Hot calls 500000
    expect stdout "^$result$"
    expect_no stdout "^[34] +$pass "
done
