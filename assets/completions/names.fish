complete -c xrtui -n "__fish_seen_subcommand_from COMMANDS" -a "(xrtui names -- (commandline -ct) 2>/dev/null)"
