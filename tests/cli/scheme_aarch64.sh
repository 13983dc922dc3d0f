#!/bin/bash
# Guards, stack maps, stack walks, resuming and unwinding work on AArch64 (tests/scheme/scheme.c), under qemu if need be.
source "$(dirname "$0")/../harness.sh"
source tests/scheme/check.sh

if [[ $(uname -m) == aarch64 ]]; then
    check_scheme_natively
    exit
fi

sysroot=$(tools/aarch64-sysroot) || {
    (($? == 77)) && skip "no arm64 packages without a Debian mirror"
    fail "could not make the AArch64 sysroot"
}
tools/install-packages qemu-user gcc-aarch64-linux-gnu
libraries=$sysroot/usr/lib/aarch64-linux-gnu
tests/scheme/build scheme "$scratch" aarch64 aarch64-linux-gnu-gcc --sysroot="$sysroot" -B"$libraries" -L"$libraries" \
    -nostdinc -isystem "$(aarch64-linux-gnu-gcc -print-file-name=include)" -isystem "$sysroot/usr/include" \
    -isystem "$sysroot/usr/include/aarch64-linux-gnu" -Wl,-rpath-link="$libraries"

# The kernel may not know how to start an AArch64 program. The assembler is this machine's cross assembler.
mkdir "$scratch/bin"
ln -s "$(command -v aarch64-linux-gnu-as)" "$scratch/bin/as"
printf '#!/bin/bash\nexec qemu-aarch64 -L %q %q\n' "$sysroot" "$scratch/kiln-worker" >"$scratch/bin/worker"
chmod +x "$scratch/bin/worker"
PATH=$scratch/bin:$PATH check_scheme qemu-aarch64 -L "$sysroot" "$scratch/scheme" "$scratch/bin/worker"
