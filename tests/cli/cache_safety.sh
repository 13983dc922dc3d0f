#!/bin/bash
# Whatever has happened to the disk cache, the result is the same, and a cache that others can write is not used.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
export KILN_CACHE_DIR=$scratch/kept
tools/install-packages sqlite3 util-linux

compile_fixtures CacheUser
wanted=$("$JDK/bin/java" -cp "$scratch/classes" CacheUser)
cache=$KILN_CACHE_DIR/kiln-cache.db
options=(-Xbatch -XX:-TieredCompilation -XX:Tier4InvocationThreshold=2000 -XX:CompileOnly=CacheUser::hot -XX:+PrintDiskCache
    -cp "$scratch/classes")
aot=("${EMULATOR[@]}" "$KILN_BUILD_DIR/kiln-aot")

# gives_result COMMAND...: a kiln, with its options, computes the right sum.
gives_result() {
    run 0 timeout 60 "$@" "${options[@]}" CacheUser
    expect stdout "^$wanted$"
}
hits() { expect stdout "^disk cache: class +4 hits"; expect stdout "^disk cache: code +[1-9][0-9]* hits"; }
misses() { expect_no stdout '^disk cache: .* [1-9][0-9]* hits'; }
fill() { gives_result "$KILN" -XX:+TrainDiskCache; }
restore() { rm -rf "$cache"{,-journal} && cp "$scratch/sound.db" "$cache"; }

# A run that has nothing to keep makes no file.
run 0 "$KILN" -version
expect stderr ', disk cache'
run 0 "$KILN" -XX:-UseDiskCache -version
expect_no stderr 'disk cache'
gives_result "$KILN" -XX:-UseDiskCache -XX:+TrainDiskCache
[[ ! -e $KILN_CACHE_DIR ]] || fail "a VM without a disk cache made its folder"

(umask 0 && fill)
misses
[[ $(stat -c %a "$KILN_CACHE_DIR" "$cache" | paste -sd ' ') == '700 600' ]] || fail "the cache is not private"
cp "$cache" "$scratch/sound.db"
gives_result "$KILN"
hits
gives_result "$KILN" -XX:-UseDiskCache
misses

# Damage is a miss, and the next run finds the cache mended.
for damage in 'truncate -s 5000' 'truncate -s 0' 'shred -n 1 -x' 'cp README.md' other_database other_values; do
    restore
    case $damage in
    other_database) rm "$cache" && sqlite3 "$cache" 'CREATE TABLE entries (x)' && chmod 600 "$cache" ;;
    other_values) sqlite3 "$cache" 'UPDATE entries SET value = randomblob(length(value))' ;;
    *) $damage "$cache" && chmod 600 "$cache" ;;
    esac
    fill
    misses
    expect_no stderr .
    run 0 "${aot[@]}" verify
done
gives_result "$KILN"
hits

# Another JDK, and another CPU.
cp -a "$KILN_BUILD_DIR/jdk" "$scratch/jdk"
gives_result "$scratch/jdk/bin/java"
hits
rm "$scratch/jdk/release"
echo 'JAVA_VERSION="25.0.99"' >"$scratch/jdk/release"
gives_result "$scratch/jdk/bin/java"
misses
if [[ $TARGET_CPU == x86_64 ]]; then
    gives_result env GLIBC_TUNABLES=glibc.cpu.hwcaps=-SSE4_2 "$KILN"
    misses
fi

refused() {
    gives_result "$KILN"
    misses
    expect stderr "^kiln: warning: the cache .* is not used: $1"
    run 1 "${aot[@]}" verify
}
restore
chmod g+w "$cache" && refused 'others can write it' && chmod g-w "$cache"
chmod o+w "$KILN_CACHE_DIR" && refused 'others can write it' && chmod o-w "$KILN_CACHE_DIR"
mkfifo "$cache-journal" && refused 'the journal' && rm "$cache-journal"
rm "$cache" && mkfifo "$cache" && refused 'it is not a regular file'
restore
if ((EUID == 0)); then
    chown 65534 "$cache" && refused 'it belongs to another user'
    restore
fi

# A lock that is never released.
mkfifo "$scratch/statements" "$scratch/answers"
sqlite3 "$cache" <"$scratch/statements" >"$scratch/answers" &
exec 3>"$scratch/statements" 4<"$scratch/answers"
echo "BEGIN EXCLUSIVE; SELECT 'locked';" >&3
read -r <&4
gives_result "$KILN"
misses
# Its holder is killed in mid-write, with changed pages in the file.
echo "PRAGMA cache_size = 1; UPDATE entries SET value = randomblob(100000); SELECT 'written';" >&3
read -r <&4
{ kill -9 $! && wait $!; } 2>/dev/null || true
[[ -s $cache-journal ]] || fail "the writer left no journal"
gives_result "$KILN"
hits

# A read-only folder is read; root could write it all the same, but for losing that privilege.
plain=()
((EUID != 0)) || plain=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override)
chmod -R a-w "$KILN_CACHE_DIR"
gives_result "${plain[@]}" "$KILN"
hits
mkdir -m 500 "$scratch/home"
gives_result env -u KILN_CACHE_DIR -u XDG_CACHE_HOME HOME="$scratch/home" "${plain[@]}" "$KILN"
expect_no stderr .
[[ ! -e $scratch/home/.cache ]] || fail "the home was writable"
chmod -R u+w "$KILN_CACHE_DIR" "$scratch/home"

# The default places.
gives_result env -u KILN_CACHE_DIR -u XDG_CACHE_HOME HOME="$scratch/home" "$KILN"
[[ -s $scratch/home/.cache/kiln/kiln-cache.db ]] || fail "nothing is in ~/.cache/kiln"
run 0 env -u KILN_CACHE_DIR XDG_CACHE_HOME="$scratch/xdg" "$KILN" -XX:+PrintDiskCache -version
expect stdout "^disk cache: $scratch/xdg/kiln/kiln-cache.db$"

# Eight VMs at once.
rm -r "$KILN_CACHE_DIR"
vms=()
for vm in {1..8}; do
    "$KILN" -XX:+TrainDiskCache "${options[@]}" CacheUser >"$scratch/output$vm" &
    vms+=($!)
done
for vm in {1..8}; do
    wait "${vms[vm - 1]}" || fail "VM $vm of eight failed"
    grep -qx "$wanted" "$scratch/output$vm" || fail "VM $vm of eight gave a wrong result"
done
run 0 "${aot[@]}" verify
gives_result "$KILN"
hits

# javac's classes are enough to fill a cache.
large=(-Xint -m jdk.compiler/com.sun.tools.javac.Main -d "$scratch/large" tests/cli/fixtures/CacheUser.java)
run 0 prlimit --fsize=300000 "$KILN" -XX:+PrintDiskCache "${large[@]}"
expect stdout '^disk cache: gave up writing'
expect_no stderr .
run 0 "${aot[@]}" verify

# What was used longest ago goes first, and a hit counts as a use.
sqlite3 "$cache" "UPDATE entries SET used = 1000"
gives_result "$KILN"
hits
sqlite3 "$cache" "INSERT INTO entries VALUES (x'00', 0, 2000, 'code', 'unused', x'00', zeroblob(300000))"
run 0 "$KILN" -XX:DiskCacheSize=200k -XX:+TrainDiskCache -version
[[ -z $(sqlite3 "$cache" "SELECT 1 FROM entries WHERE label = 'unused'") ]] || fail "the unused entry stayed"
gives_result "$KILN"
hits
run 0 "$KILN" -XX:DiskCacheSize=1m -XX:+TrainDiskCache -XX:+PrintDiskCache "${large[@]}"
expect stdout ' [1-9][0-9]* evicted$'
(($(stat -c %s "$cache") <= 1 << 20)) || fail "the cache is over its limit"
