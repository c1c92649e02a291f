//! What the program says about itself: completions, the man page, and help on queries. None of it
//! needs a checkout.

use std::io::{self, Write};

use anyhow::Result;
use clap::{Command, CommandFactory};

use super::Outcome;
use super::arguments::{Arguments, Shell};
use crate::engine::FIELDS;

// What each shell needs, beyond what clap writes, to complete the names of symbols.
const BASH_NAMES: &str = include_str!("../../assets/completions/names.bash");
const FISH_NAMES: &str = include_str!("../../assets/completions/names.fish");
const ZSH_NAMES: &str = include_str!("../../assets/completions/names.zsh");

pub fn query_help() -> String {
    let mut help = "Fields:\n".to_owned();
    for (name, meaning) in FIELDS {
        let field = format!("{name}:");
        help += &format!("  {field:<10}{meaning}\n");
    }

    help += "\nA bare word is full:. Terms combine per file: \
             side by side or AND, OR, -term or NOT, and parentheses.\n\
             Names take the wildcards * and ?.";
    help
}

pub fn completions(shell: Shell) -> Result<Outcome> {
    let script = match shell {
        Shell::Bash => {
            let names = BASH_NAMES.replace("COMMANDS", &commands_taking_names().join(" | "));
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
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "xrtui", &mut script);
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

/// Zsh's script names a completer for each argument, so ours goes in there.
fn with_zsh_names(generated: &str) -> String {
    const NAME_ARGUMENTS: [&str; 4] = ["'*::targets", "'*::pattern", "':from", "':to"];
    const MAIN_FUNCTION: &str = "\n_xrtui() {";

    let mut script = String::new();
    for line in generated.lines() {
        if NAME_ARGUMENTS.iter().any(|start| line.starts_with(start)) {
            script += &line.replace(":_default", ":_xrtui_names");
        } else {
            script += line;
        }
        script.push('\n');
    }

    // The script ends by running its main function, so ours cannot just come last.
    script.replacen(MAIN_FUNCTION, &format!("\n{ZSH_NAMES}{MAIN_FUNCTION}"), 1)
}

/// One page, with each command's own usage and the query language in it.
pub fn man_page() -> Result<Outcome> {
    let mut program = Arguments::command();
    program.build();

    let mut out = Vec::new();
    let page = clap_mangen::Man::new(program.clone());
    page.render_title(&mut out)?;
    page.render_name_section(&mut out)?;
    page.render_synopsis_section(&mut out)?;
    page.render_options_section(&mut out)?;

    writeln!(out, ".SH COMMANDS")?;
    for command in program.get_subcommands_mut() {
        if !command.is_hide_set() {
            write_command(&mut out, command)?;
        }
    }

    write_verbatim_section(&mut out, "QUERIES", &query_help())?;
    let examples = program.get_after_help().unwrap_or_default().to_string();
    let examples = examples.trim_start_matches("Examples:\n");
    write_verbatim_section(&mut out, "EXAMPLES", examples)?;

    io::stdout().write_all(&out)?;
    Ok(Outcome::Found)
}

/// A command's usage, what it does, and the flags that are its own.
fn write_command(out: &mut impl Write, command: &mut Command) -> io::Result<()> {
    let usage = command.render_usage().to_string();
    let usage = escaped(usage.trim_start_matches("Usage: "));
    let about = escaped(&command.get_about().unwrap_or_default().to_string());
    writeln!(out, ".TP\n.B {usage}\n{about}")?;

    for flag in command.get_arguments() {
        let is_own = !flag.is_global_set() && flag.get_id() != "help";
        if is_own
            && let Some(long) = flag.get_long()
            && let Some(help) = flag.get_help()
        {
            let help = escaped(&help.to_string());
            writeln!(out, ".br\n\\fB\\-\\-{long}\\fR: {help}")?;
        }
    }
    Ok(())
}

/// A section whose lines are not filled or joined.
fn write_verbatim_section(out: &mut impl Write, title: &str, text: &str) -> io::Result<()> {
    writeln!(out, ".SH {title}\n.nf\n{}\n.fi", escaped(text))
}

/// Text as roff takes it.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('-', "\\-")
        .replace('…', "...")
}
