_xrtui_names() {
    local -a names
    names=(${(f)"$(xrtui names -- "$PREFIX" 2>/dev/null)"})
    compadd -a names || _files
}
