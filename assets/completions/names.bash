# shellcheck shell=bash
# Adds the checkout's symbols to what the commands that take a name complete.
_xrtui_with_names() {
    local word flag=$3 typed=${COMP_LINE:0:COMP_POINT}
    typed=${typed##* }

    # Bash splits --format=json into three words.
    if [[ $typed == --*=* ]]; then
        flag=${typed%%=*}
    fi
    _xrtui "$1" "$2" "$flag"
    case $flag in
    VALUED) return ;;
    esac
    if [[ $typed == -* ]]; then
        return
    fi

    # With no flags among the offers, Bash goes on to the names of files.
    mapfile -t COMPREPLY < <(printf '%s\n' "${COMPREPLY[@]}" | grep '^[^-]')
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        case $word in
        COMMANDS)
            # Bash splits words at colons too, so only what follows the last one is completed.
            mapfile -t COMPREPLY < <(xrtui names -- "$typed" 2>/dev/null | sed 's/.*://')
            ;;
        esac
    done
}
complete -F _xrtui_with_names -o bashdefault -o default xrtui
