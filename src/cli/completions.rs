//! The scripts that complete commands, flags and the names of symbols in each shell.

use std::io::{self, Write};

use anyhow::Result;
use clap::{Arg, Command, CommandFactory};

use super::Outcome;
use super::arguments::{Arguments, Shell};

// What each shell needs, beyond what clap writes, to complete the names of symbols.
const BASH_NAMES: &str = include_str!("../../assets/completions/names.bash");
const FISH_NAMES: &str = include_str!("../../assets/completions/names.fish");
const ZSH_NAMES: &str = include_str!("../../assets/completions/names.zsh");

pub fn print(shell: Shell) -> Result<Outcome> {
    let script = match shell {
        Shell::Bash => {
            let names = BASH_NAMES
                .replace("COMMANDS", &commands_taking_names().join(" | "))
                .replace("VALUED", &flags_taking_values().join(" | "));
            generated(clap_complete::Shell::Bash)? + &names
        }
        Shell::Fish => {
            let names = FISH_NAMES.replace("COMMANDS", &commands_taking_names().join(" "));
            generated(clap_complete::Shell::Fish)? + &names
        }
        Shell::Zsh => with_zsh_names(&generated(clap_complete::Shell::Zsh)?),
    };

    io::stdout().write_all(script.as_bytes())?;
    Ok(Outcome::Found)
}

/// The script that completes commands and flags.
fn generated(shell: clap_complete::Shell) -> Result<String> {
    // With an optional argument before the command, zsh would take each command's name for that.
    let whole = Arguments::command();
    let flags = whole
        .get_arguments()
        .filter(|argument| !argument.is_positional());
    let commands = whole
        .get_subcommands()
        .filter(|command| !command.is_hide_set());
    let mut program = Command::new("xrtui")
        .version(env!("CARGO_PKG_VERSION"))
        .disable_help_subcommand(true)
        .args(flags)
        .subcommands(commands);

    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "xrtui", &mut script);
    Ok(String::from_utf8(script)?)
}

/// The commands whose arguments can be the names of symbols.
fn commands_taking_names() -> Vec<String> {
    let takes_names = |command: &&Command| {
        command
            .get_positionals()
            .any(|argument| matches!(argument.get_id().as_str(), "targets" | "pattern" | "from"))
    };
    Arguments::command()
        .get_subcommands()
        .filter(takes_names)
        .map(|command| command.get_name().to_owned())
        .collect()
}

/// `--format`, `-C` and their like, of any command.
fn flags_taking_values() -> Vec<String> {
    let program = Arguments::command();
    let commands = program.get_subcommands().chain([&program]);
    let valued = commands
        .flat_map(Command::get_arguments)
        .filter(|argument| argument.get_action().takes_values());

    let spellings = |flag: &Arg| {
        let long = flag.get_long().map(|name| format!("--{name}"));
        long.into_iter()
            .chain(flag.get_short().map(|letter| format!("-{letter}")))
    };
    let mut flags: Vec<String> = valued.flat_map(spellings).collect();
    flags.sort();
    flags.dedup();
    flags
}

/// Zsh's script names a completer for each argument, so ours goes in there.
fn with_zsh_names(generated: &str) -> String {
    const NAME_ARGUMENTS: [&str; 4] = ["'*::targets", "'*::pattern", "':from", "':to"];
    const MAIN_FUNCTION: &str = "\n_xrtui() {";

    let mut script = String::new();
    for line in generated.lines() {
        if NAME_ARGUMENTS.iter().any(|start| line.starts_with(start)) {
            script += &line.replace(":_default", ":_xrtui_names");
        } else {
            script += &line.replace(": :_xrtui_commands", ": :_xrtui_first");
        }
        script.push('\n');
    }

    // The script ends by running its main function, so ours cannot just come last.
    script.replacen(MAIN_FUNCTION, &format!("\n{ZSH_NAMES}{MAIN_FUNCTION}"), 1)
}
