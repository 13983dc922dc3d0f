#!/bin/bash
# Only the VM's own user can attach, the switches turn attaching off, and a killed VM's files do not stay.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/cli/fixtures/attached.bash
source tests/cli/fixtures/attached.bash

# Sends the words, each with a NUL, to the VM under test and prints the reply.
# shellcheck disable=SC2016
request=(perl -MIO::Socket::UNIX -e '$s = IO::Socket::UNIX->new(Peer => "/tmp/.java_pid" . shift) or die "$!\n";
                                     print $s map("$_\0", @ARGV); $s->shutdown(1); print <$s>')

compile_fixtures Attached
start_attached -Xrs # no signal can start the listener, so it starts by itself
await "/tmp/.java_pid$pid"
[[ $(stat -c %a "/tmp/.java_pid$pid" /tmp/hsperfdata_*/"$pid") == $'600\n600' ]] || fail "Others may use the VM's files."
run 0 "${request[@]}" "$pid" 1 jcmd # cut short
run 0 "${request[@]}" "$pid" 7 jcmd VM.version '' ''
expect stdout '^101$'
run 0 "${request[@]}" "$pid" 1 jcmd VM.version '' ''
expect stdout '^kiln '
if ((EUID == 0)); then
    stranger=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    run 13 "${stranger[@]}" "${request[@]}" "$pid" 1 jcmd VM.version '' ''
    expect stderr 'Permission denied'
    chmod 666 "/tmp/.java_pid$pid"
    run 0 "${stranger[@]}" "${request[@]}" "$pid" 1 jcmd VM.version '' ''
    expect stdout '^Only the user that runs this VM'
    expect_no stdout '^kiln '
fi

killed=$pid
kill -KILL "$pid"
stop_attached 2>/dev/null || true
start_attached -XX:+DisableAttachMechanism
await "/tmp/hsperfdata_*/$pid"
! compgen -G "/tmp/hsperfdata_*/$killed" || fail "The next VM has left the killed one's file in place."
rm -f "/tmp/.java_pid$killed" # which stays if a HotSpot was the first to clear up
tool 1 jcmd "$pid" VM.version
expect stderr 'does not support the attach mechanism'
stop_attached

start_attached -XX:-UsePerfData
tool 0 jcmd "$pid" VM.version
expect stdout '^kiln '
! compgen -G "/tmp/hsperfdata_*/$pid" || fail "-XX:-UsePerfData has not kept the file away."
stop_attached
