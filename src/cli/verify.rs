//! `judge verify`.

use std::path::Path;

use super::context;
use super::flags::JudgingFlags;
use crate::model::{Result, from_millis, show_duration, text};
use crate::render;
use crate::workflows::targets;
use crate::workflows::verify::{self, Finding, Status, Verification};

/// The most details of one check that are printed without `--verbose`.
const SHOWN: usize = 8;

/// Check a problem itself: its inputs, generators, solutions, checker and time limit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge verify all
  judge verify push-box --json
  judge verify package.zip")]
pub struct Args {
    /// `all`, problem ids or foreign packages [default: the current folder's problem, else all]
    #[arg(value_name = "ID|PATH")]
    targets: Vec<String>,
    #[command(flatten)]
    judging: JudgingFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(args.targets.first().map(Path::new))?;
    let (request, console) = context::start(&context, &args.judging.machine, args.judging.json)?;
    let tasks = targets::tasks(&request, &args.targets)?;
    let verification = verify::verify(&request, &tasks, &args.judging.options())?;
    console.clear();
    if args.judging.json {
        render::print_json(&verification.to_json());
    } else {
        let most = if args.judging.machine.verbose { usize::MAX } else { SHOWN };
        for (problem, audit) in verification.report.problems.iter().zip(&verification.audits) {
            render::say(&format!("checks of {}", problem.id));
            audit.checks.iter().for_each(|finding| print(finding, most));
            render::say("");
        }
        render::say(&conclusion(&verification));
    }
    Ok(verification.exit_code())
}

fn print(finding: &Finding, most: usize) {
    let mark = match finding.status {
        Status::Passed => "ok",
        Status::Skipped => "-",
        Status::Warning => "warning",
        Status::Failed => "FAILED",
    };
    render::say(&format!("  {mark:8} {}: {}", finding.name, finding.message));
    let help = finding.help.iter().map(|help| format!("help: {help}"));
    for line in text::first_few(&finding.details, most).into_iter().chain(help) {
        render::say(&format!("{:13}{}", "", text::clip(&line, 300)));
    }
}

fn conclusion(verification: &Verification) -> String {
    let Verification { report, audits } = verification;
    if report.interrupted {
        return "interrupted: the checks are incomplete".to_owned();
    }
    let tally = |checks: &[Finding], status| checks.iter().filter(|finding| finding.status == status).count();
    let problems = || report.problems.iter().zip(audits);
    let unsound: Vec<String> = problems()
        .filter(|(problem, audit)| !problem.errors.is_empty() || tally(&audit.checks, Status::Failed) > 0)
        .map(|(problem, _)| problem.id.clone())
        .collect();
    let warnings =
        problems().map(|(problem, audit)| problem.warnings.len() + tally(&audit.checks, Status::Warning)).sum();
    let all = text::count(report.problems.len(), "problem");
    let mut line = match report.ok {
        true => format!("ok: {all} verified in {}", show_duration(from_millis(report.wall_ms))),
        false => {
            format!("FAILED: {} of {all} not sound: {}", unsound.len(), text::first_few(&unsound, SHOWN).join(", "))
        }
    };
    if warnings > 0 {
        line += &format!("; {}", text::count(warnings, "warning"));
    }
    if report.problems.iter().any(|problem| problem.partial) {
        line += "; only part of the cases was looked at";
    }
    line
}
