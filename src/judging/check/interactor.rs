//! Running an interactor against a solution or the user, and deciding which side failed first.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::checker::JURY_MEMORY;
use super::convention::{Call, Convention};
use super::{CheckResult, CheckerInput, feedback};
use crate::exec::{self, Executor, Interaction, Launch, Slot, Stdin};
use crate::model::{Bytes, Caps, Ending, Error, Execution, Program, Protocol, Result, Stop, Verdict};

/// Keeps the interactor's own limits clear of the solution's wall limit, which covers both sides.
const GRACE: Duration = Duration::from_secs(5);

const FLUSH_HINT: &str = "the solution sat idle, so both sides were probably waiting to read; flush after every line: \
    `endl` or `fflush(stdout)` in C++, `print(..., flush=True)` in Python, `flush()` on a buffered writer in Rust or Java";

pub struct Conversation {
    pub solution: Execution,
    /// JE only when the interactor broke before the solution failed.
    pub check_result: CheckResult,
    /// The interactor rejected before the solution failed, so its ruling stands whatever the solution did next.
    pub ruled_first: bool,
    pub transcript: String,
    /// The file that a testlib interactor wrote, for the checker.
    pub output: Option<PathBuf>,
    pub hint: Option<String>,
}

/// The call, and the file that the interactor may write for a checker.
fn prepare<'a>(
    interactor: &'a Program,
    protocol: Protocol,
    checker_input: CheckerInput<'_>,
    wall: Duration,
) -> Result<(Call<'a>, PathBuf)> {
    if !Convention::of(protocol).has_interactors {
        return Err(Error::usage("this protocol is for checkers, and has no interactors")
            .in_file(&interactor.source)
            .help("set the interactor's protocol to `kattis` or `testlib`"));
    }
    let output = feedback::empty_file(checker_input.feedback)?;
    let caps = Caps { cpu: wall, wall, memory: JURY_MEMORY, output: Bytes::mib(1024) };
    Ok((Call::new("interactor", (interactor, protocol), checker_input, &output, caps)?, output))
}

/// Only an exchange that was accepted to its end goes on to a checker.
fn written(call: &Call<'_>, check_result: &CheckResult, output: PathBuf) -> Option<PathBuf> {
    let is_over = check_result.verdict == Verdict::Ac && check_result.next_input.is_none();
    Some(output).filter(|output| is_over && call.names_output() && feedback::is_plain_file(output))
}

/// Whether an interactor's breakdown only followed from the solution's failure.
fn solution_failed_first(interaction: &Interaction) -> bool {
    let Interaction { solution, interactor, .. } = interaction;
    // A solution that waits for a hung interactor runs out of time too, through no fault of its own.
    let kept_waiting = solution.ending == Ending::Stopped(Stop::Wall)
        && matches!(interactor.ending, Ending::Stopped(_))
        && !interaction.interactor_spoke_late;

    !solution.succeeded() && !interaction.interactor_ended_first && !kept_waiting
}

/// Runs a solution against an interactor.
pub fn converse(
    executor: &Executor,
    solution: (&mut Slot<'_>, &Launch<'_>),
    interactor: &Program,
    protocol: Protocol,
    checker_input: CheckerInput<'_>,
) -> Result<Conversation> {
    let (call, output) = prepare(interactor, protocol, checker_input, solution.1.caps.wall + GRACE)?;
    let interaction = exec::interact(solution, (&mut executor.slot()?, &call.launch()))?;
    let mut check_result = call.check_result(&interaction.interactor, &[]);
    if check_result.verdict == Verdict::Je && solution_failed_first(&interaction) {
        check_result = CheckResult::new(Verdict::Wa, "the solution failed before the interactor could rule");
    }
    let ruled_first = interaction.interactor_ended_first && check_result.verdict != Verdict::Ac;
    let Interaction { solution, interactor, transcript, .. } = interaction;
    let stalled = solution.ending == Ending::Stopped(Stop::Wall)
        && !matches!(interactor.ending, Ending::Stopped(_))
        && solution.cpu + interactor.cpu < solution.wall / 2;
    Ok(Conversation {
        hint: (stalled && !ruled_first && check_result.verdict == Verdict::Wa).then(|| FLUSH_HINT.to_owned()),
        transcript: String::from_utf8_lossy(&transcript).into_owned(),
        output: written(&call, &check_result, output),
        solution,
        check_result,
        ruled_first,
    })
}

/// Runs an interactor with the user as the solution. Returns its ruling, and the file that it wrote for a checker.
pub fn converse_with_user(
    executor: &Executor,
    interactor: &Program,
    protocol: Protocol,
    checker_input: CheckerInput<'_>,
) -> Result<(CheckResult, Option<PathBuf>)> {
    let (call, output) = prepare(interactor, protocol, checker_input, Duration::from_hours(24))?;
    let execution = exec::converse_with_user(&mut executor.slot()?, &call.launch())?;
    Ok(conclude(&call, &execution, output))
}

/// Like [`converse_with_user`], with a side that says what the file `speech` holds and never listens.
pub fn recite(
    executor: &Executor,
    interactor: &Program,
    protocol: Protocol,
    checker_input: CheckerInput<'_>,
    speech: &Path,
) -> Result<(CheckResult, Option<PathBuf>)> {
    let (call, output) = prepare(interactor, protocol, checker_input, Duration::from_secs(15))?;
    let execution = executor.slot()?.run(&Launch { stdin: Stdin::File(speech), ..call.launch() }, &mut io::sink())?;
    Ok(conclude(&call, &execution, output))
}

fn conclude(call: &Call<'_>, execution: &Execution, output: PathBuf) -> (CheckResult, Option<PathBuf>) {
    let check_result = call.check_result(execution, &[]);
    let written = written(call, &check_result, output);
    (check_result, written)
}
