//! Running an interactor against a solution or the user, and deciding which side failed first.

use std::time::Duration;

use super::checker::JURY_MEMORY;
use super::convention::{Call, Convention};
use super::{CheckResult, CheckerInput, Jury, feedback};
use crate::exec::{self, Executor, Interaction, Launch, Route, Slot};
use crate::files;
use crate::model::{Bytes, Caps, Ending, Error, Execution, Result, Stop, Verdict};

/// Keeps the interactor's own limits clear of the solution's wall limit, which covers both sides.
const GRACE: Duration = Duration::from_secs(5);

const FLUSH_HINT: &str = "the solution sat idle, so both sides were probably waiting to read; flush after every line: \
    `endl` or `fflush(stdout)` in C++, `print(..., flush=True)` in Python, `flush()` on a buffered writer in Rust or Java";

pub struct Conversation {
    pub solution: Execution,
    /// JE only when the interactor broke before the solution failed.
    pub interactor: CheckResult,
    /// The interactor rejected before the solution failed, so its result stands whatever the solution did next.
    pub rejected_first: bool,
    pub transcript: String,
    pub hint: Option<String>,
}

fn prepare<'a>(interactor: Jury<'a>, given: CheckerInput<'a>, wall: Duration) -> Result<Call<'a>> {
    if !Convention::of(interactor.protocol).has_interactors {
        return Err(Error::usage("this protocol is for checkers, and has no interactors")
            .in_file(&interactor.program.source)
            .help("set the interactor's protocol to `kattis` or `testlib`"));
    }
    let caps = Caps { cpu: wall, wall, memory: JURY_MEMORY, output: Bytes::mib(1024) };
    Call::new("interactor", interactor, given, &feedback::empty_file(given.feedback)?, caps)
}

fn conclude(call: Call<'_>, execution: &Execution) -> CheckResult {
    let result = call.result(execution, &[]);
    let is_over = result.verdict == Verdict::Ac && result.next_input.is_none();
    let has_written = is_over && call.names_output() && files::plain_file_size(&call.output).is_some();
    CheckResult { output: has_written.then_some(call.output), ..result }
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

/// Runs a solution against an interactor, unless the `route` has to be given up.
pub fn converse(
    executor: &Executor,
    solution: (&mut Slot<'_>, &Launch<'_>),
    interactor: Jury<'_>,
    input: CheckerInput<'_>,
    route: Route,
) -> Result<Option<Conversation>> {
    let call = prepare(interactor, input, solution.1.caps.wall + GRACE)?;
    let is_decisive = |ended: &Execution| call.result(ended, &[]).verdict != Verdict::Ac;
    let interaction = exec::interact(solution, (&mut executor.slot()?, &call.launch()), &is_decisive, route)?;
    let Some(interaction) = interaction else { return Ok(None) };
    let mut ended = conclude(call, &interaction.interactor);
    if ended.verdict == Verdict::Je && solution_failed_first(&interaction) {
        ended = CheckResult::new(Verdict::Wa, "the solution failed before the interactor could rule");
    }
    let rejected_first = interaction.interactor_ended_first && ended.verdict != Verdict::Ac;
    let Interaction { solution, interactor, transcript, .. } = interaction;
    let stalled = solution.ending == Ending::Stopped(Stop::Wall)
        && !matches!(interactor.ending, Ending::Stopped(_))
        && solution.cpu + interactor.cpu < solution.wall / 2;
    let hint = (stalled && !rejected_first && ended.verdict == Verdict::Wa).then(|| FLUSH_HINT.to_owned());
    let transcript = String::from_utf8_lossy(&transcript).into_owned();
    Ok(Some(Conversation { solution, interactor: ended, rejected_first, transcript, hint }))
}

/// Runs an interactor against something other than a solution, for at most `wall`. `other_side` starts the launch.
pub fn converse_with(
    executor: &Executor,
    interactor: Jury<'_>,
    input: CheckerInput<'_>,
    wall: Duration,
    other_side: impl FnOnce(&mut Slot<'_>, Launch<'_>) -> Result<Execution>,
) -> Result<CheckResult> {
    let call = prepare(interactor, input, wall)?;
    let execution = other_side(&mut executor.slot()?, call.launch())?;
    Ok(conclude(call, &execution))
}
