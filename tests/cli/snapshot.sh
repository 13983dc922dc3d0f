#!/bin/bash
# The boot snapshot is used when it is sound, and is a miss when it is not; making one refuses what it must not hold.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

compile_fixtures Restored Starved
program=(-cp "$scratch/classes" Restored)

run 0 "$KILN" -Xshare:on -version
expect stderr 'mixed mode, sharing'
run 0 "$KILN" -Xshare:off -verbose:class -version
expect_no stderr sharing
expect_no stdout 'shared objects file'

# A dormant class is not loaded until it is asked for.
run 0 "$KILN" -verbose:class "${program[@]}" text
expect stdout ' java\.lang\.Object source: shared objects file'
expect_no stdout 'Phaser|Training|source: jrt:'
run 0 "$KILN" -verbose:class -XX:+VerifyHeap "$(metadata_option)" "${program[@]}" wake
expect_count stdout 1 1 ' java\.util\.concurrent\.Phaser source: shared objects file'
expect stdout '^classes: 8, AH$'

# One that finds the heap full is sound when it is asked for again.
starved=(-Xshare:on -Xint -Xmx16m -cp "$scratch/classes" Starved)
run 0 "$KILN" "${starved[@]}" -1
run 0 "$KILN" -XX:+VerifyHeap "${starved[@]}" "$(<"$scratch/stdout")"
expect stdout '^some failed: true, all load later: true$'

file=$scratch/boot.snapshot
make() {
    run "$1" "$KILN" -XX:+MakeSnapshot "-XX:SnapshotFile=$file" -Xmx100m "${program[@]}" "$2"
}
make 1 shuffle
expect stderr 'java/util/Random is not listed to stay initialised'
expect stderr 'from java/util/Collections\.r$'
make 1 handler
expect stderr 'is a class of the training'
make 1 property
expect stderr 'reads the property user\.name'
[[ ! -e $file ]] || fail "a snapshot was written in spite of complaints"
make 0 text
cp "$file" "$scratch/sound"

# verdict PATTERN OPTION...: the program runs right, whatever becomes of the snapshot.
verdict() {
    run 0 "$KILN" "-XX:SnapshotFile=$file" -XX:+PrintSharedSpaces -Xmx200m "${@:2}" "${program[@]}" text
    expect stdout "^Boot snapshot .* is $1"
    expect stdout '^text 1$'
}
overwrite() {
    printf '%s' "$2" | dd "of=$file" bs=1 "seek=$1" conv=notrunc status=none
}
verdict used
verdict used -Xint
verdict used -XX:CompileThresholdScaling=0.5 -XX:CollectEvery=500
verdict 'not used: -Xmx below' -Xmx8m

# In place, with the same size and date, beside the seal of the sound file.
size=$(stat -c %s "$file")
touch -r "$file" "$scratch/date"
overwrite $((size / 2)) changed
touch -r "$scratch/date" "$file"
verdict 'not used: it is damaged'
run 1 "$KILN" "-XX:SnapshotFile=$file" -Xshare:on -version
expect stderr 'cannot use .*: it is damaged'

cp "$scratch/sound" "$file"
verdict used
chmod o+w "$file"
verdict 'not used: others can write it'
chmod o-w "$file"
truncate -s $((size - 65536)) "$file"
verdict 'not used: it is damaged'
cp "$scratch/sound" "$file"
overwrite 32 'another build'
verdict 'not used: it is for another build'
truncate -s 10 "$file"
verdict 'not used: it is not a boot snapshot'
rm "$file"
verdict 'not used: No such file'
mkfifo "$file"
verdict 'not used: it is not a file'
