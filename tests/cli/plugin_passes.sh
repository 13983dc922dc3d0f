#!/bin/bash
# A plug-in's pass runs where it asked to, answers to the flags of passes, and is named when it breaks the IR.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/cli/fixtures/plugin.bash
source tests/cli/fixtures/plugin.bash

compile_fixtures Hot
# hot STATUS BEHAVIOUR OPTION...
hot() {
    run "$1" "$KILN" -Xbatch -XX:-UseDiskCache -XX:CompileOnly=Hot::measure -XX:JitPlugin="$plugin=$2" "${@:3}" \
        -cp "$scratch/classes" Hot calls 50000
}
steps() { sed -n 's/^# .* after \([a-z_]*\)$/\1/p' "$scratch/stdout" | paste -sd ' ' >"$scratch/steps"; }

hot 0 'watch,3,after build' -XX:+CITime -XX:PrintIR=watch
result=$(grep -x '[0-9]*' "$scratch/stdout")
expect_count stdout 2 2 '^seen measure, [0-9]+ blocks, [a-z]+$'
expect_count stdout 2 2 '^# .*Hot.measure.* after watch$'
expect_count stdout 2 2 '^[34] +watch +1 '
hot 0 'flip,4,before barriers'
expect_no stdout "^$result$"
hot 0 'flip,4,before barriers' -XX:DisablePasses=flip
expect stdout "^$result$"

hot 0 'flip,4,after escape 1' -XX:JitPlugin="$second=watch,4,before flip" -XX:PrintIR=escape,flip,watch
steps
expect steps '^escape watch flip escape$'
hot 0 'flip,4,after escape' -XX:JitPlugin="$second=watch,4,before escape" -XX:PrintIR=escape,flip,watch
steps
expect steps '^watch escape escape flip$'

# breaks NAME PATTERN
breaks() {
    hot 1 "$1,3,after build"
    expect stderr "^kiln: the pass '$1' of $plugin broke the IR of int Hot.measure.*$2"
}
breaks remove 'uses a node that is in no block'
expect stderr '^  return %removed_xor'
breaks forget 'uses a node that was replaced'
breaks self 'replaced by itself'
breaks twice 'badly linked'
breaks long "does not give the method's type"
hot 1 'add_late,3,after build'
expect stderr 'kiln_add_pass outside its kiln_plugin_init'
ulimit -c 0
! "$KILN" -Xbatch -XX:-UseDiskCache -XX:JitPlugin="$plugin=crash,3,after build" -cp "$scratch/classes" Hot calls 50000 \
    2>"$scratch/stderr" || fail "The pass did not crash."
expect stderr "^Running: the pass 'crash' of $plugin"

# IR text in and out, saved as a Windows editor saves it, with names from the JDK and the class path.
{
    printf '\xef\xbb\xbf'
    sed 's/$/\r/' <<'END'
# A comment.
=== flips
b0:
  %square = parameter.ref type=Hot$Square non_null
  %side = load_field.i32 %square field=Hot$Square.side
  return %side
--- flip dead
b0:
  %a = parameter.ref type=Hot$Square non_null
  %b = load_field.i32 %a field=Hot$Square.side
  %c = neg.i32 %b
  return %c

=== stays
b0:
  %s = state method=Hot.measure(LHot$Shape;)I
  %n = call.i64 method=java/lang/System.nanoTime()J state=%s
  return %n
--- dead
END
} >"$scratch/cases.ir"
# cases STATUS SED_SCRIPT
cases() {
    sed "$2" "$scratch/cases.ir" >"$scratch/changed.ir"
    run "$1" "$KILN" -XX:JitPlugin="$plugin=flip,4,after build" -XX:JitPlugin="$second=remove,4,after build" \
        -cp "$scratch/classes" -XX:TestIR="$scratch/changed.ir"
}
cases 0 ''
expect stdout '^2 passed, 0 failed$'
cases 1 's/neg.i32 %b/add.i32 %b 1/; s/nanoTime/picoTime/'
expect stdout 'changed.ir:2: FAILED: flips$'
expect stdout '^  %2 = neg.i32 %1$'
expect stdout '^line 17: cannot resolve `java/lang/System.picoTime'
expect stdout '^0 passed, 2 failed$'
cases 1 's/--- flip/--- flop/; s/--- dead//'
expect stdout "there is no pass 'flop'"
expect stdout "it lacks a line '--- PASS"
cases 1 's/--- flip/--- remove/'
expect stderr "the pass 'remove' of $second broke the IR of flips"
cases 1 '1!d'
expect stdout 'there is no case'

# Cached code comes back only for the same libraries with the same arguments.
export KILN_CACHE_DIR=$scratch/kept
# from_cache LEAST MOST SETTING
from_cache() {
    run 0 "$KILN" -Xbatch -XX:CompileOnly=Hot::measure -XX:JitPlugin="$3" -XX:EventLog="$scratch/events" \
        -cp "$scratch/classes" Hot calls 50000
    expect_count events "$1" "$2" '"event":"install".*"origin":"disk_cache"'
}
from_cache 0 0 "$plugin=watch,4,after build"
from_cache 1 2 "$second=watch,4,after build"
from_cache 0 0 "$plugin=watch,4,after dead"
echo >>"$second"
from_cache 0 0 "$second=watch,4,after build"
