//! What the program says about itself: the man page, and help on queries. Neither needs a
//! checkout.

use std::io::{self, Write};

use anyhow::Result;
use clap::{Arg, Command, CommandFactory};

use super::Outcome;
use super::arguments::Arguments;
use crate::engine::FIELDS;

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

/// One page, with each command's own usage and the query language in it.
pub fn man_page() -> Result<Outcome> {
    let mut program = Arguments::command();
    program.build();

    let mut out = Vec::new();
    let page = clap_mangen::Man::new(program.clone());
    page.render_title(&mut out)?;
    page.render_name_section(&mut out)?;
    write_synopsis(&mut out, &program)?;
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

/// The library's own leaves out the flags' values, and shows `[-C ]`.
fn write_synopsis(out: &mut impl Write, program: &Command) -> io::Result<()> {
    let (shared, own): (Vec<&Arg>, Vec<&Arg>) = program
        .get_arguments()
        .partition(|argument| argument.is_global_set());
    let optional = |arguments: &[&Arg]| {
        let spell = |argument: &&Arg| {
            if argument.is_positional() {
                argument.to_string()
            } else {
                format!("[{argument}]")
            }
        };
        escaped(&arguments.iter().map(spell).collect::<Vec<_>>().join(" "))
    };

    writeln!(out, ".SH SYNOPSIS\n.nh\n.na")?;
    writeln!(
        out,
        "\\fBxrtui\\fR {} {}\n.PP",
        optional(&shared),
        optional(&own)
    )?;
    writeln!(
        out,
        "\\fBxrtui\\fR {} COMMAND ...\n.ad\n.hy",
        optional(&shared)
    )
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
    text.replace('\\', "\\\\").replace('-', "\\-")
}
