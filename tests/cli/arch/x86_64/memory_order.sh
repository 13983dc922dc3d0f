# shellcheck shell=bash disable=SC2034
# Part of tests/cli/memory_order.sh. Only a store followed by a load needs an instruction here.
full='xchg.memory|mfence|lock'

disassemble
for kind in BOOLEAN BYTE CHAR SHORT INT FLOAT LONG DOUBLE REF; do
    has "put_field_volatile_$kind" "$full"
    has "put_static_volatile_$kind" "$full"
done
has monitor_enter 'lock cmpxchg'

for tier in 2 3 4; do
    for method in VolatileStore VolatileStatic VolatileDouble VolatileObject; do
        has "hot$method" "$full"
    done
    for method in Plain VolatileLoad New Final; do
        lacks "hot$method" "$full"
    done
done
tier=2 has hotLock 'lock cmpxchg'

tier=4
for method in HandleVolatile FullFence GetAndSet; do
    has "hot$method" "$full"
done
for method in Acquire Release Opaque AcquireFence ReleaseFence StoreFence; do
    lacks "hot$method" "$full"
done
has hotCompareAndSet 'lock cmpxchg'
has hotGetAndAdd 'lock xadd'
has hotLock 'lock cmpxchg'
