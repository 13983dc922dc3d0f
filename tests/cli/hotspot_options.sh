#!/bin/bash
# Each option of HotSpot's that scripts commonly pass is honoured, answered in one line, or refused by name.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# answered OPTION PATTERN
answered() {
    run 0 "$KILN" "$1" --version
    expect stderr "^kiln: warning: .*$2"
    (($(wc -l <"$scratch/stderr") == 1)) || fail_last_run 'did not answer in one line'
}

answered -XX:+UseG1GC '-XX:\+UseG1GC has no effect: kiln has one collector'
answered -XX:ConcGCThreads=4 'stops the program'
answered -XX:MaxGCPauseMillis=20 'tunes itself'
answered -XX:MetaspaceSize=1g 'one fixed reservation'
answered -XX:-UseCompressedOops '32-bit references'
answered -XX:+UseLargePages 'transparent huge pages'
answered -XX:SharedClassListFile=classes.txt archives
answered -XX:+AOTClassLinking archives
answered -XX:+OmitStackTraceInFastThrow 'every exception'
answered -Xcheck:jni 'does not check JNI'
answered -Dcom.sun.management.jmxremote 'no management agent'
answered -Xlog:safepoint 'only the tags gc and class\+load'
answered -XX:+PrintGCDetails 'only the tags gc'
$SANITIZED || answered -Xmx64g 'MaxHeapSize is 30g' # the shadow leaves room for 26g
answered -XX:ReservedCodeCacheSize=1g 'is 496m'

for option in -XX:StartFlightRecording -XX:StartFlightRecording:filename=a.jfr -XX:+FlightRecorder -javaagent:a.jar \
    -Xshare:dump; do
    run 1 "$KILN" -XX:+IgnoreUnrecognizedVMOptions "$option" --version
    expect stderr '^Unsupported option .*: (kiln has no (flight recorder|JVMTI)|the build makes)'
done

# What kiln does anyway draws no comment, and no pattern of the table hides a flag of kiln's.
run 0 "$KILN" -XX:+PrintFlagsFinal --version
mapfile -t defaults < <(awk '/{product}/ && $2 !~ /^PrintFlags/ {
    print "-XX:" ($1 == "bool" ? ($4 == "true" ? "+" : "-") $2 : $2 "=" ($4 == "{product}" ? "" : $4)) }' "$scratch/stdout")
run 0 "$KILN" "${defaults[@]}" -server -Xshare:off -XX:-UsePerfData -XX:-OmitStackTraceInFastThrow -Xlog:all=warning \
    -Xlog:cds=off --version
expect_count stderr 5 5 '^kiln: warning: -XX:(LogFile|EventLogOmit|PrintIR[A-Za-z]+) has no effect without -XX:'
expect_count stderr 5 5 .

run 0 "$KILN" -XX:+NoSuchFlag -Xnosuch -XX:+IgnoreUnrecognizedVMOptions --version
expect stderr '-XX:\+NoSuchFlag has no effect'
expect stderr '-Xnosuch has no effect'

printf '\xef\xbb\xbf-Xmn8m\r\n\r\n-XX:DisablePasses="a b" -XX:CompileOnly=a::b,c::d\r\n' >"$scratch/options"
run 0 "$KILN" -Xint "-XX:VMOptionsFile=$scratch/options" -XX:+PrintCommandLineFlags --version
expect stdout '-XX:NewSize=8388608 .*-XX:DisablePasses=a b '
expect stdout '^CompileCommand: compileonly c.d '
run 1 "$KILN" "-XX:VMOptionsFile=$scratch/absent" --version
expect stderr 'No such file'
