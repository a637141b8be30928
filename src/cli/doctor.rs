use super::context;
use super::flags::MachineFlags;
use crate::model::Result;
use crate::render;
use crate::workflows::doctor;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge doctor
  judge doctor --json")]
pub struct Args {
    /// Print the result as one JSON document, and nothing else on stdout
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    let request = context::start(&context, &MachineFlags::default(), args.json).map(|(request, _)| request);
    let findings = doctor::diagnose(&context.config, request);
    context::interruption().check()?;
    render::commands::doctor(&findings, args.json);
    Ok(0)
}
