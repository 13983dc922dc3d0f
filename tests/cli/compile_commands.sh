#!/bin/bash
# -XX:CompileCommand takes HotSpot's patterns, and a command file reads the same however it was saved.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# acknowledged COMMAND TEXT
acknowledged() {
    run 0 "$KILN" "-XX:CompileCommand=$1" -version
    [[ $(<"$scratch/stdout") == "CompileCommand: $2" ]] || fail_last_run "did not print: $2"
}

acknowledged exclude,java.lang.String::indexOf 'exclude java/lang/String.indexOf bool exclude = true'
acknowledged 'compileonly java/lang/String.index*' 'compileonly java/lang/String.index* bool compileonly = true'
acknowledged 'exclude,java/lang/String indexOf' 'exclude java/lang/String.indexOf bool exclude = true'
acknowledged 'dontinline,*::run(I)V' 'dontinline *.run(I)V bool dontinline = true'
acknowledged 'inline,a.B::<init>,(Ljava.lang.String;)V' 'inline a/B.<init>(Ljava/lang/String;)V bool inline = true'
acknowledged 'Blackhole,*.*,false' 'blackhole *.* bool blackhole = false'

# refused OPTION PATTERN
refused() {
    run 1 "$KILN" "-XX:$1" -version
    expect stderr "$2"
}

refused CompileCommand=break,a::b "Unrecognized option 'break'; kiln takes exclude, "
refused CompileCommand=exclude 'Method pattern missing'
for pattern in Name java.lang.String.indexOf java/lang/String::indexOf ::run a::; do
    refused "CompileCommand=exclude,$pattern" 'Could not parse method pattern'
done
refused 'CompileCommand=exclude,a*b::c' 'Embedded \* not allowed'
refused 'CompileCommand=exclude,a::b(*' 'not allowed in signature'
refused CompileCommand=exclude,a::b,c::d "Unrecognized text 'c::d'"

file="$scratch/my commands"
printf '\xef\xbb\xbfexclude a.É::b  \r\n\r\n  # why\r\tinline,c/D.e # why\r\nquiet\r\ndontinline f::g' >"$file"
run 0 "$KILN" "-XX:CompileCommandFile=$file" -XX:CompileCommand=exclude,h::i -version
diff - "$scratch/stdout" <<'END'
CompileCommand: exclude a/É.b bool exclude = true
CompileCommand: inline c/D.e bool inline = true
END

printf 'quiet\nexclud a::b\n' >"$file"
refused "CompileCommandFile=$file" "^Line 2 of $file: 'exclud a::b'$"
echo quiet | iconv -t UTF-16 >"$file"
refused "CompileCommandFile=$file" 'save it as UTF-8'
refused "CompileCommandFile=$scratch/absent" 'No such file'
refused "CompileCommandFile=$scratch" 'Is a directory'
