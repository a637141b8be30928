use std::io::{self, IsTerminal};

use super::context;
use super::flags::{ChoiceFlags, MachineFlags, ProblemFlags};
use super::login::prompt;
use crate::model::{Cancel, Error, Result};
use crate::render;
use crate::workflows::cases;
use crate::workflows::editor::Editor;
use crate::workflows::targets::Subject;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge cases a.cpp
  judge cases a.cpp --show 2
  judge cases two-sum --edit sample/1
  judge cases a.cpp --accept regression/1

A file that is removed or replaced is kept in the folder .old beside it.")]
pub struct Args {
    #[command(flatten)]
    choice: ChoiceFlags,
    /// Print the case in full, with the solution's output and stderr
    #[arg(long, value_name = "NAME", group = "action", allow_hyphen_values = true)]
    show: Option<String>,
    /// Open the case's input and answer in your editor
    #[arg(long, value_name = "NAME", group = "action", allow_hyphen_values = true)]
    edit: Option<String>,
    /// Remove the case
    #[arg(long, value_name = "NAME", group = "action", allow_hyphen_values = true)]
    remove: Option<String>,
    /// Make the solution's output the case's answer
    #[arg(long, value_name = "NAME", group = "action", allow_hyphen_values = true)]
    accept: Option<String>,
    /// Print the list as one JSON document
    #[arg(long, group = "action")]
    json: bool,
    /// Do not ask before accepting an output
    #[arg(short, long)]
    yes: bool,
    /// Run a debug build, for --show and --accept
    #[arg(long)]
    debug: bool,
    /// Run programs without the sandbox
    #[arg(long)]
    no_sandbox: bool,
    #[command(flatten)]
    problem: ProblemFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let context = args.choice.context()?;
    let machine = MachineFlags { no_sandbox: args.no_sandbox, ..MachineFlags::default() };
    let (request, console) = context::start(&context, &machine, args.json)?;
    let subject = Subject::of(&request, &args.choice.choice(args.problem.overrides(&context.here)))?;
    if let Some(name) = &args.show {
        let case = subject.case(name)?;
        cases::bring_up_to_date(&request, &subject, case)?;
        let can_run = subject.source(&context).is_ok() && !subject.problem.rules.has_rounds();
        let printed = can_run.then(|| cases::run(&request, &subject, case, args.debug)).transpose();
        console.clear();
        render::cases::files(case)?;
        printed?.iter().for_each(render::cases::printed);
    } else if let Some(name) = &args.edit {
        Editor::of(&context)?.open(&cases::own_files(subject.case(name)?)?, &request.cancel)?;
    } else if let Some(name) = &args.remove {
        let case = subject.case(name)?;
        render::cases::removed(case, &cases::remove(case)?);
    } else if let Some(name) = &args.accept {
        let case = subject.case(name)?;
        cases::own_files(case)?;
        let printed = cases::run(&request, &subject, case, args.debug);
        console.clear();
        let printed = printed?;
        printed.check_finished()?;
        if !args.yes && io::stdin().is_terminal() {
            render::cases::files(case)?;
            render::cases::printed(&printed);
            confirm(&request.cancel)?;
        }
        render::cases::accepted(case, printed.accept(case)?.as_deref());
    } else {
        render::cases::list(&subject.problem.id, &cases::list(&subject), args.json);
    }
    Ok(0)
}

fn confirm(cancel: &Cancel) -> Result<()> {
    match prompt::line("Make this output the answer? [y/N]", cancel)?.map(|it| it.trim().to_lowercase()).as_deref() {
        Some("y" | "yes") => Ok(()),
        _ => Err(Error::usage("you did not confirm it, so the answer is as it was")),
    }
}
