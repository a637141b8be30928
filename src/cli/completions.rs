use clap::CommandFactory;
use clap_complete::Shell;

use crate::model::Result;
use crate::render;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge completions bash > ~/.local/share/bash-completion/completions/judge
  judge completions zsh > ~/.zfunc/_judge
  judge completions fish > ~/.config/fish/completions/judge.fish
  judge completions powershell >> $PROFILE")]
pub struct Args {
    /// The shell that the script is for
    shell: Shell,
}

pub fn run(args: Args) -> Result<u8> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "judge", &mut script);
    render::write_stdout(&script);
    Ok(0)
}
