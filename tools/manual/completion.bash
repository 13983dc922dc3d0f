# shellcheck shell=bash
# Bash completion for kiln's commands. It asks the command itself, so it knows no flag or option of its own.

_kiln_ask() {
    env -u JAVA_TOOL_OPTIONS -u _JAVA_OPTIONS -u JDK_JAVA_OPTIONS "$@" 2>/dev/null
}

# The words that start with a dash, in the first column of a help text.
_kiln_options() {
    _kiln_ask "$@" | sed -nE 's/^ +(-.*)/ \1/p' | sed 's/  .*//' | grep -oE '[ |]--?[a-zA-Z][-a-zA-Z:]*' | cut -c 2-
}

_kiln_flags() {
    _kiln_ask "$1" -XX:-UseDiskCache -XX:+PrintFlagsFinal -version |
        awk '$1 == "bool" { print "-XX:+" $2; print "-XX:-" $2; next } $3 == "=" { print "-XX:" $2 "=" }'
}

_kiln_subcommands() {
    _kiln_ask "$1" --help | sed -nE "s/^(Usage:)? +${1##*/} ([a-z]+).*/\2/p; s/^  ([a-z]+)  .*/\1/p"
}

# _kiln_choices COMMAND WORD: all that could stand in the word's place, apart from files.
_kiln_choices() {
    local subcommand=${COMP_WORDS[1]}
    case ${1##*/}:$COMP_CWORD:$2 in
    kiln:*:-XX*) _kiln_flags "$1" ;;
    kiln:*:-*) _kiln_options "$1" --help && _kiln_options "$1" --help-extra && echo -jar ;;
    kiln:*) ;;
    kiln-aot:*:-XX*) _kiln_flags "${1%-aot}" ;;
    kiln-setup:*:-*) _kiln_options "$1" --help ;;
    *:1:-*) echo --help ;;
    *:1:*) _kiln_subcommands "$1" ;;
    *:-*) _kiln_options "$1" "$subcommand" --help ;;
    esac
}

# Bash breaks words at a colon too, and wants only the part after it, which $2 begins.
_kiln_complete() {
    local line=${COMP_LINE:0:COMP_POINT} choice
    local word=${line##*[[:space:]]}
    COMPREPLY=()
    while read -r choice; do
        [[ $choice != "$word"* ]] || COMPREPLY+=("${choice#"${word%"$2"}"}")
    done < <(_kiln_choices "${1/#\~/$HOME}" "$word" | sort -u)
    [[ ${#COMPREPLY[@]} != 1 || ${COMPREPLY[0]} != *[=:] ]] || compopt -o nospace 2>/dev/null || true
}

complete -o default -F _kiln_complete kiln kiln-aot kiln-log kiln-setup kiln-warmup
