#compdef rdmascope
# It also serves a link named after a replaced tool: compdef _rdmascope smpquery

# _rdmascope_look_up COMMAND sets specs to its arguments, or for "commands" to those.
# The build puts _rdmascope_look_up here.

_rdmascope_words() {
    compadd -S '' -- ${(M)@:#*=}
    compadd -- ${@:#*=}
}

_rdmascope_list() {
    compset -P '*,'
    compset -P '[+-]'
    compadd -q -S , -- "$@"
}

_rdmascope_devices() {
    compadd "$@" -- /sys/class/infiniband/*(N:t)
}

_rdmascope_commands() {
    local -a specs
    _rdmascope_look_up commands
    _describe command specs
}

_rdmascope_command() {
    local -a specs
    _rdmascope_look_up ${words[1]:t} && _arguments -s : $specs
}

_rdmascope() {
    local -a specs
    if [[ ${words[1]:t} == rdmascope ]]; then
        _rdmascope_look_up rdmascope
        _arguments -s -A '-*' : $specs ':command:_rdmascope_commands' '*:: :_rdmascope_command'
    else
        _rdmascope_command
    fi
}

_rdmascope "$@"
