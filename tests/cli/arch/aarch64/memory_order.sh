# shellcheck shell=bash disable=SC2034,SC2154
# Part of tests/cli/memory_order.sh.
acquire='ldar[bh]?' release='stlr[bh]?' store_fence='dmb.ish(st)?'
ordered="$acquire|$release|dmb.[a-z]+"
straight='( [ad-qs-z][a-z0-9]*)*' # instructions that do not branch

check_handlers() {
    local kind place tier=
    for kind in BOOLEAN BYTE CHAR SHORT INT FLOAT LONG DOUBLE REF; do
        for place in field static; do
            # The second is the load of the next handler.
            has "get_${place}_volatile_$kind" "$acquire$straight ldar$straight br"
            has "put_${place}_volatile_$kind" "$release"
        done
    done
    has new "str$straight $store_fence"
    has new_array "st[rp]$straight $store_fence"
    has return_freezing "$store_fence"
    has monitor_enter 'ldaxr'
    has monitor_exit 'stlxr|stlrb'
}

check_every_tier() {
    lacks hotPlain "$ordered"
    has hotVolatileLoad "$acquire"
    has hotUnusedLoad "$acquire"
    has hotVolatileStore "$release"
    for method in VolatileStatic VolatileDouble VolatileObject; do
        has "hot$method" "$acquire .*$release"
    done
    has '<init>' "strh$straight $store_fence"
}

# Of the tiers that allocate in line, and inline constructors and Unsafe.
check_inlined() {
    has hotNew "st[rp]$straight $store_fence"
    has hotNewArray "st[rp]$straight $store_fence"
    for method in Final LateFinal Box; do
        has "hot$method" "strh$straight $store_fence"
    done
    has tabAt "$acquire"
}

check_tier_2() {
    lacks tabAt blr # or its acquiring load could be that of a call
    has hotFullFence "ldar ldar$straight blr" # the callee's entry, and that entry's handler
    has hotLock 'ldaxr .*strh .*stlxr'
}

check_tier_4() {
    has hotAcquire "$acquire"
    has hotRelease "$release"
    lacks hotOpaque "$ordered"
    has hotHandleVolatile "$release .*$acquire"
    has hotFullFence dmb.ish
    has hotAcquireFence 'dmb.ish(ld)?'
    has hotReleaseFence dmb.ish
    has hotStoreFence "$store_fence"
    has hotLock "strh .*stlrb"
    has hotLock ldarb # for a thread that has the lock token, and needs no swap
}

check_updates() {
    if grep -q 'hotGetAndAdd.*tier 4.* ldaxr ' "$scratch/stdout"; then
        has hotCompareAndSet "dmb.ish$straight ldxr .*stlxr .*dmb.ish"
        has hotGetAndAdd 'ldaxr .*stlxr'
        has hotGetAndSet 'ldaxr .*stlxr'
        has hotLock 'ldxrb .*stlxrb .*dmb.ish'
    elif ((${#EMULATOR[@]})) || pkg-config --atleast-version=5 capstone; then # older ones do not know LSE
        has hotCompareAndSet casal
        has hotGetAndAdd ldaddal
        has hotGetAndSet swpal
        has hotLock casalb
    fi
}

# A real CPU is taken as it comes; qemu plays one without LSE, and then one with it.
QEMU_CPU=cortex-a72 disassemble
check_handlers
for tier in 2 3 4; do
    check_every_tier
done
tier=2
check_inlined
check_tier_2
tier=4
check_inlined
check_tier_4
check_updates

if ((${#EMULATOR[@]})); then
    QEMU_CPU=neoverse-n1 disassemble -XX:-TieredCompilation
    has hotCompareAndSet casal
    check_updates
fi
