//! What the program says about itself: completions, the man page, and help on queries.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;

use super::Outcome;
use super::arguments::{Arguments, Shell};
use crate::engine::FIELDS;

pub fn query_help() -> String {
    let fields: String = FIELDS
        .iter()
        .map(|(name, meaning)| format!("  {:<10}{meaning}\n", format!("{name}:")))
        .collect();
    format!(
        "Fields:\n{fields}\nA bare word is full:. Terms combine per file: side by side or AND, OR, -term or NOT, and parentheses.\nNames take the wildcards * and ?."
    )
}

/// The commands whose arguments can be the names of symbols.
fn taking_names() -> Vec<String> {
    let takes_names = |command: &&clap::Command| {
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

pub fn completions(shell: Shell) -> Result<Outcome> {
    let (mut script, commands) = (Vec::new(), taking_names());
    let generator = match shell {
        Shell::Bash => clap_complete::Shell::Bash,
        Shell::Zsh => clap_complete::Shell::Zsh,
        Shell::Fish => clap_complete::Shell::Fish,
    };
    clap_complete::generate(generator, &mut Arguments::command(), "xrtui", &mut script);
    let script = String::from_utf8(script)?;
    let script = match shell {
        Shell::Bash => {
            script
                + &include_str!("../../assets/completions/names.bash")
                    .replace("COMMANDS", &commands.join(" | "))
        }
        Shell::Fish => {
            script
                + &include_str!("../../assets/completions/names.fish")
                    .replace("COMMANDS", &commands.join(" "))
        }
        Shell::Zsh => {
            let takes_name = |line: &str| {
                ["'*::targets", "'*::pattern", "':from", "':to"]
                    .iter()
                    .any(|start| line.starts_with(start))
            };
            let lines: Vec<String> = script
                .lines()
                .map(|line| {
                    if takes_name(line) {
                        line.replace(":_default", ":_xrtui_names")
                    } else {
                        line.to_owned()
                    }
                })
                .collect();
            lines.join("\n").replacen(
                "\n_xrtui() {",
                &[
                    "\n",
                    include_str!("../../assets/completions/names.zsh"),
                    "\n_xrtui() {",
                ]
                .concat(),
                1,
            ) + "\n"
        }
    };
    io::stdout().write_all(script.as_bytes())?;
    Ok(Outcome::Found)
}

/// One page, with each command's own usage and the query language in it.
pub fn man_page() -> Result<Outcome> {
    let mut command = Arguments::command();
    command.build();
    let page = clap_mangen::Man::new(command.clone());
    let mut out = Vec::new();
    page.render_title(&mut out)?;
    page.render_name_section(&mut out)?;
    page.render_synopsis_section(&mut out)?;
    page.render_options_section(&mut out)?;
    let escaped = |text: &str| {
        text.replace('\\', "\\\\")
            .replace('-', "\\-")
            .replace('…', "...")
    };
    writeln!(out, ".SH COMMANDS")?;
    for command in command
        .get_subcommands_mut()
        .filter(|command| !command.is_hide_set())
    {
        let usage = command.render_usage().to_string();
        writeln!(
            out,
            ".TP\n.B {}\n{}",
            escaped(usage.trim_start_matches("Usage: ")),
            escaped(
                &command
                    .get_about()
                    .map(ToString::to_string)
                    .unwrap_or_default()
            )
        )?;
        for flag in command
            .get_arguments()
            .filter(|flag| !flag.is_global_set() && flag.get_id() != "help")
        {
            if let (Some(long), Some(help)) = (flag.get_long(), flag.get_help()) {
                writeln!(
                    out,
                    ".br\n\\fB\\-\\-{long}\\fR: {}",
                    escaped(&help.to_string())
                )?;
            }
        }
    }
    let examples = command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    writeln!(
        out,
        ".SH QUERIES\n.nf\n{}\n.fi\n.SH EXAMPLES\n.nf\n{}\n.fi",
        escaped(&query_help()),
        escaped(examples.trim_start_matches("Examples:\n"))
    )?;
    io::stdout().write_all(&out)?;
    Ok(Outcome::Found)
}
