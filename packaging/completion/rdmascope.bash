# Completion of rdmascope for bash. It also serves a link named after a replaced tool: complete -F _rdmascope smpquery
# shellcheck shell=bash

# _rdmascope_look_up COMMAND KEY sets kind and words. A KEY is "options", an option that takes a value, or the number
# of an operand.
# The build puts _rdmascope_look_up here.

# Sets command and key for the word at the cursor. Bash hands "--skip=x" over as three words.
_rdmascope_locate() {
    local at word option='' operand=0 joined=''
    for ((at = 1; at < COMP_CWORD; at++)); do
        word=${COMP_WORDS[at]}
        if [[ $word == [=:] ]]; then
            [[ $option ]] || joined=yes
        elif [[ $option$joined ]]; then
            option='' joined=''
        elif [[ $word == -* ]]; then
            ! _rdmascope_look_up "$command" "$word" || option=$word
        elif [[ $command != rdmascope ]]; then
            operand=$((operand + 1))
        elif [[ $word != help ]]; then
            command=$word
        fi
    done
    if [[ $option$joined ]]; then
        key=$option
    elif [[ ${COMP_WORDS[COMP_CWORD]} == -* ]]; then
        key=options
    else
        key=$operand
    fi
}

_rdmascope() {
    local command=${1##*/} typed=$2 key kind words prefix=''
    COMPREPLY=()
    _rdmascope_locate
    _rdmascope_look_up "$command" "$key" || return 0
    case $kind in
    files)
        compopt -o default
        return
        ;;
    folders)
        compopt -o dirnames
        return
        ;;
    devices) words=$(command ls /sys/class/infiniband 2>/dev/null) ;;
    list)
        [[ $typed =~ ^(.*,)?[+-]? ]] && prefix=${BASH_REMATCH[0]}
        compopt -o nospace
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$words" -- "${typed#"$prefix"}")
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}

complete -F _rdmascope rdmascope
