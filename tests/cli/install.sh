#!/bin/bash
# `meson install` gives a kiln that refers to neither the checkout nor the build.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

meson install -C "$KILN_BUILD_DIR" --no-rebuild --destdir "$scratch/staged"
# Moving it shows that it does not depend on its prefix either.
command=$(find "$scratch/staged" -path '*/bin/kiln')
mv "${command%/bin/kiln}" "$scratch/prefix"
home=$(realpath "$scratch/prefix/lib/kiln")

while IFS= read -r path; do
    [[ $path != "$PWD"/* && $path != "$KILN_BUILD_DIR"* ]] || fail "the installed files refer to $path"
done < <(
    find "$scratch/prefix" -type l -printf '%l\n'
    readelf --dynamic "$home"/lib/kiln/{*.so,kiln-worker*} | sed -n 's/.*\[\(.*\)\]$/\1/p' | tr : '\n'
)

compile_fixtures ShowProperties
cd /
run 0 "$scratch/prefix/bin/kiln" -cp "$scratch/classes" ShowProperties java.vm.name java.home
expect stdout '^java\.vm\.name=.*kiln'
expect stdout "^java\.home=$home$"
for size in 200m 16g; do
    run 0 "$scratch/prefix/bin/kiln" -Xshare:on "-Xmx$size" -XX:+VerifyHeap -XX:CollectEvery=1000 -version
    expect stderr sharing
done
# Only an installation is sure to have the snapshot for a large heap.
diff <(ls -I "*large-heap*" "$KILN_BUILD_DIR/jdk/lib/kiln") <(ls -I "*large-heap*" "$home/lib/kiln")
