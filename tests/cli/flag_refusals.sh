#!/bin/bash
# An unknown flag or a bad value stops the VM from starting, and the message names the nearest valid one.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# refused OPTION PATTERN
refused() {
    run 1 "$KILN" "$1" -version
    expect stderr "$2"
    expect_no stderr 'Runtime Environment'
}

refused -XX:+PrintCompilaton "Unrecognized VM option 'PrintCompilaton'"
expect stderr "Did you mean '\(\+/-\)PrintCompilation'"
refused -XX:tieredstopatlevel=1 "Did you mean 'TieredStopAtLevel=<value>'"
refused -XX: 'Unrecognized VM option'
refused "-XX:+$(printf 'x%.0s' {1..1000})" 'Did you mean'
refused -XX:PrintCompilation 'Write -XX:\+PrintCompilation or -XX:-PrintCompilation'
refused -XX:+PrintCompilation=true 'Write -XX:\+PrintCompilation'
refused -XX:+TieredStopAtLevel 'Write -XX:TieredStopAtLevel=<value>'
refused -XX:TieredStopAtLevel=7 'range \[ 0 \.\.\. 4 \]; the nearest valid one is 4\.'
refused -XX:TieredStopAtLevel=-1 'nearest valid one is 0\.'
refused -XX:TieredStopAtLevel= 'a whole number from 0 to 4'
refused -XX:TieredStopAtLevel=1.5 'a whole number from 0 to 4'
refused -XX:CICompilerCount=99999999999999999999999 'nearest valid one is 64\.'
refused -XX:CompileThresholdScaling=nan 'must be a number'
refused -XX:ReservedCodeCacheSize=1k 'nearest valid one is 64k\.'
refused -Xmx12q 'Invalid maximum heap size: -Xmx12q'
refused -Xmn1t 'nearest valid one is 30g\.'
refused -Xmx1k 'Too small maximum heap'
refused -Xss1k 'nearest valid one is 128k\.'
refused -Xbach "Unrecognized option: -Xbach"
expect stderr "Did you mean '-Xbatch'"

run 1 "$KILN" -Xms64m -Xmx32m -version
expect stderr 'Initial heap size set to a larger value than the maximum heap size'
