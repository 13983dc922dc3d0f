#!/bin/bash
# The limits of control groups decide the default heap and the processor count. The groups here are made-up files.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Machine
root=$scratch/root
all=$(nproc)
((all > 1)) && two=2 || two=1

put() {
    mkdir -p "$(dirname "$root/$1")"
    printf '%s\n' "${@:2}" >"$root/$1"
}

# sees PROCESSORS HEAP_MB [OPTION...]
sees() {
    run 0 "$KILN" "-XX:ContainerRoot=$root" "${@:3}" -cp "$scratch/classes" Machine
    expect stdout "^processors $1, heap $2\$"
}

put proc/self/cgroup 0::/
put sys/fs/cgroup/memory.max $((1 << 30))
put sys/fs/cgroup/cpu.max '50000 100000'
sees 1 256
sees 1 768 -XX:MaxRAMPercentage=75
sees 7 64 -XX:ActiveProcessorCount=7 -Xmx64m
sees 1 400 -Xms400m
sees "$all" 512 -XX:-UseContainerSupport -XX:MaxRAM=2g
sees 1 256 -XX:InitialRAMPercentage=12.5 -XX:+PrintCommandLineFlags
expect stdout "-XX:InitialHeapSize=$((128 << 20)) "

# A limit on a parent counts, a small memory gives half of itself, and part of a processor is rounded up.
put proc/self/cgroup '0::/a slice/job:1'
put 'sys/fs/cgroup/a slice/memory.max' $((128 << 20))
put 'sys/fs/cgroup/a slice/job:1/memory.max' max
put 'sys/fs/cgroup/a slice/job:1/cpu.max' '150000 100000'
put sys/fs/cgroup/cpu.max 'max 100000'
sees "$two" 64

# Version 1, where the container sees its own group at the top of each mount.
rm -r "$root"
put proc/self/cgroup 5:cpuset:/ 4:memory:/docker/1 3:cpu,cpuacct:/docker/1 1:name=systemd:/ 0::/
put sys/fs/cgroup/memory/memory.limit_in_bytes $((600 << 20))
put sys/fs/cgroup/cpu/cpu.cfs_quota_us 100000
put sys/fs/cgroup/cpu/cpu.cfs_period_us 100000
sees 1 150
put sys/fs/cgroup/memory/memory.limit_in_bytes 9223372036854771712
put sys/fs/cgroup/cpu/cpu.cfs_quota_us -1
sees "$all" '[0-9]+' -XX:+PrintCommandLineFlags
expect stdout "-XX:MaxRAM=$(($(getconf _PHYS_PAGES) * $(getconf PAGESIZE))) "
