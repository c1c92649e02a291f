# shellcheck shell=bash
# Adds the checkout's symbols to what the commands that take a name complete.
_xrtui_with_names() {
    _xrtui "$@"
    local word typed=${COMP_LINE:0:COMP_POINT}
    typed=${typed##* }
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        case $word in
        COMMANDS)
            if [[ -n $typed && $typed != -* ]]; then
                # Bash splits words at colons, so only what follows the last one is completed.
                mapfile -t COMPREPLY < <(xrtui names -- "$typed" 2>/dev/null | sed 's/.*://')
            fi
            ;;
        esac
    done
}
complete -F _xrtui_with_names -o bashdefault -o default xrtui
