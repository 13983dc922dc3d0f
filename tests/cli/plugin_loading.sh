#!/bin/bash
# A plug-in that cannot be used is a clear error at start-up; one built against the installed headers loads.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/cli/fixtures/plugin.bash
source tests/cli/fixtures/plugin.bash

# refuses SETTING PATTERN OPTION...
refuses() {
    run 1 "$KILN" "${@:3}" -XX:JitPlugin="$1" -version
    expect stderr "^kiln: -XX:JitPlugin=[^ ]*: .*$2"
}

# with_source TEXT CC_OPTION...: builds $scratch/other.so.
with_source() {
    echo "$1" >"$scratch/other.c"
    build_plugin "$scratch/other.c" "$scratch/other.so" "${@:2}"
}
init='const char *kiln_plugin_init(const char *text) { return text[0] ? text : 0; }'

refuses "$scratch/absent.so=x" 'No such file' -Xint
refuses "$scratch" 'not a file'
refuses README.md 'cannot load it'
refuses "$plugin" 'names no behaviour'
refuses "$plugin=greedy" 'named twice' -XX:JitPlugin="$plugin=erratic"
run 0 "$KILN" -XX:JitPlugin="$plugin=no-areas" -XX:JitPlugin="$plugin=no-areas" -version
refuses "$plugin=flip,4,after escpe" 'names no pass; the names are build, .*escape'
refuses "$plugin=flip,4,after escape 3" 'last run is number 2'
refuses "$plugin=flip,4,escape" 'is no place'
refuses "$plugin=flip,4,before build" "first place is 'after build'"
refuses "$plugin=flip,2,after build" 'must be 3 or 4'
refuses "$plugin=dead,4,after build" 'another pass has that name'
refuses "$plugin=all,4,after build" 'reserved'
refuses "$plugin=a b,4,after build" 'a name consists of'

with_source "$init"
refuses "$scratch/other.so" 'this is no plug-in'
with_source '#include <kiln/plugin.h>'
refuses "$scratch/other.so" 'does not define the function kiln_plugin_init'
with_source $'#include <kiln/plugin.h>\nvoid missing(void); void use(void) { missing(); }\n'"$init"
refuses "$scratch/other.so" 'undefined symbol: missing'
with_source "const int kiln_plugin_version = 999; const char kiln_plugin_headers_hash[] = \"\"; $init"
refuses "$scratch/other.so" 'built for version 999 .* this kiln has version [0-9]'
cp -r "$KILN_BUILD_DIR/include" "$scratch/older"
sed -i 's/hash\[\] = "./hash[] = "x/' "$scratch/older/kiln/binding.h"
with_source $'#include "kiln/plugin.h"\n'"$init" -iquote "$scratch/older"
refuses "$scratch/other.so" 'headers of another kiln'

# Installed and moved, under a name with an =. Keeping the inline functions shows that all they use is exported.
meson install -C "$KILN_BUILD_DIR" --no-rebuild --destdir "$scratch/staged" >/dev/null
sdk=$scratch/a=b
command=$(find "$scratch/staged" -path '*/bin/kiln')
mv "${command%/bin/kiln}" "$sdk"
[[ -f $(PKG_CONFIG_PATH=$sdk/lib/pkgconfig pkg-config --variable=whitebox kiln) ]] || fail "The jar is not installed."
with_source $'#include <kiln/plugin.h>\n'"$init" -fkeep-inline-functions
mv "$scratch/other.so" "$sdk"
run 1 "$sdk/bin/kiln" -XX:JitPlugin="$sdk/other.so=x=1,y=2" -version
expect stderr 'other.so: x=1,y=2$'
cd "$sdk"
run 0 bin/kiln -XX:JitPlugin=other.so -version

# Under their own names, kiln's functions would take the place of a JNI library's.
! nm --dynamic --defined-only "$KILN_BUILD_DIR/libjvm.so" | grep -vE ' (JNI_|JVM_|jio_|kiln_|SUNWprivate|__jit_debug)' ||
    fail "libjvm.so exports these names."
