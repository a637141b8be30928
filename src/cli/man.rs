use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_mangen::Man;

use crate::model::{IoContext, Result};
use crate::render;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge man | man -l -
  judge man > ~/.local/share/man/man1/judge.1")]
pub struct Args {}

pub fn run(_: Args) -> Result<u8> {
    let mut page = Vec::new();
    write_page(&mut page).writing("the man page")?;
    render::write_stdout(&page);
    Ok(0)
}

fn write_page(page: &mut Vec<u8>) -> io::Result<()> {
    let mut judge = super::Cli::command().disable_help_subcommand(true);
    judge.build();
    let man = Man::new(judge.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    writeln!(page, ".SH DESCRIPTION")?;
    write_examples(page, &judge)?;
    for command in judge.get_subcommands().filter(|command| !command.is_hide_set()) {
        let man = Man::new(command.clone());
        let mut sections = Vec::new();
        man.render_synopsis_section(&mut sections)?;
        man.render_description_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        writeln!(page, ".SH \"JUDGE {}\"", command.get_name().to_uppercase())?;
        // A command's own sections become paragraphs of its one section here.
        for line in String::from_utf8_lossy(&sections).lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
        write_examples(page, command)?;
    }
    writeln!(page, ".SH ENVIRONMENT")?;
    writeln!(page, ".TP\n.B JUDGE_CACHE_DIR\nWhere builds and results are cached.")?;
    writeln!(page, ".TP\n.B JUDGE_CONFIG_DIR\nWhere your own judge.toml and your logins are kept.")?;
    writeln!(page, ".TP\n.B NO_COLOR\nTurns colour off.")
}

/// The text after a command's help, with its indented lines kept as they are.
fn write_examples(page: &mut Vec<u8>, command: &Command) -> io::Result<()> {
    let Some(examples) = command.get_after_help() else { return Ok(()) };
    writeln!(page, ".PP")?;
    for line in examples.to_string().lines() {
        let escaped = line.replace('\\', r"\e").replace('-', r"\-").replace('\'', r"\(aq");
        writeln!(page, "{}\n\\&{escaped}", if line.starts_with(' ') { ".nf" } else { ".fi" })?;
    }
    writeln!(page, ".fi")
}
