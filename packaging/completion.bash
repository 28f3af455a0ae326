# shellcheck shell=bash
# Bash completion for ibweave. Subcommands, flags and choices come from its --help.

_ibweave_words() {
    local tool=$1 word=$2 previous=$3 subcommand=$4
    if [[ -z $subcommand && $word != -* ]]; then
        "$tool" --help | sed -nE '/^Subcommands:/,/^$/s/^  ([a-z]+) .*/\1/p'
    elif [[ $word == -* ]]; then
        "$tool" ${subcommand:+"$subcommand"} --help | grep -oE '^  -[-a-zA-Z0-9_,]+' | tr , ' '
    elif [[ $previous == -* ]]; then
        # A flag with a fixed set of values lists them in braces.
        "$tool" "$subcommand" --help | grep -E '^  -' | grep -F -e " $previous " -e " $previous," -e ",$previous " |
            sed -nE 's/^[^{]*\{([^}]*)\}.*/\1/p' | tr , ' '
    fi
}

_ibweave() {
    local word=$2 subcommand='' done_part='' words
    ((COMP_CWORD > 1)) && subcommand=${COMP_WORDS[1]}
    words=$(_ibweave_words "${1/#\~/$HOME}" "$word" "$3" "$subcommand" 2>/dev/null)
    [[ $word == *,* ]] && done_part=${word%,*},
    mapfile -t COMPREPLY < <(compgen -P "$done_part" -W "$words" -- "${word##*,}")
}

complete -o default -F _ibweave ibweave
