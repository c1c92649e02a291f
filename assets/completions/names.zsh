_xrtui_names() {
    local -a names
    names=(${(f)"$(xrtui names -- "$PREFIX" 2>/dev/null)"})
    compadd -a names || _files
}

_xrtui_first() {
    _alternative 'commands:command:_xrtui_commands' 'files:file:_files'
}
