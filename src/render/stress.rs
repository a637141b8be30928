//! What `judge stress` says.

use super::{note, print_case, print_json, say, table, warn};
use crate::model::{Bytes, from_millis, show_duration, text};
use crate::workflows::stress::{Finding, Notice, Options, Summary, Task};

const NO_REFERENCE: &str = "With no second solution to compare with, this can find only crashes and exceeded limits; \
                            --against FILE names one.";

pub fn print_notice(notice: Notice) {
    note(&format!("note: {}", sentence(&notice)));
}

pub fn print_summary(task: &Task, options: &Options, summary: &Summary, json: bool) {
    let warnings: Vec<String> = summary.warnings.iter().map(sentence).collect();
    match &summary.finding {
        _ if json => {
            let mut document = serde_json::json!(summary);
            document["warnings"] = warnings.as_slice().into();
            print_json(&document);
        }
        Some(finding) if options.slowest => print_slowest(summary, finding),
        Some(finding) => print_counterexample(task, summary, finding),
        None => print_nothing_found(task, summary),
    }
    for warning in &warnings {
        warn(warning);
    }
}

fn sentence(notice: &Notice) -> String {
    const SEED_IT: &str = "seed it from its first argument";
    match *notice {
        Notice::LeftOut { solutions } => format!(
            "leaving out {} declared wrong under [expect]; to test one, name its file",
            text::count(solutions, "solution")
        ),
        Notice::Nondeterministic { ref generator } => format!(
            "{generator} ignores its seed: it gave two different inputs for one seed, so --seed cannot repeat this \
             search; {SEED_IT}"
        ),
        Notice::FewInputs { distinct: 1, runs } => {
            format!("the generator ignores its seed: it gave the same input {runs} times; {SEED_IT}")
        }
        Notice::FewInputs { distinct, runs } => format!(
            "the generator repeats itself: it gave only {} in {runs} runs; widen its ranges, and {SEED_IT}",
            text::count(distinct, "distinct input")
        ),
        Notice::Unanswered { inputs } => format!(
            "the reference cannot answer the larger inputs within the limits, so on {} only crashes and limits were \
             checked",
            text::count(inputs, "further input")
        ),
        Notice::ShrinkTimedOut => {
            "shrinking ran out of time, so a smaller input may fail too; --shrink-time allows longer".to_owned()
        }
        Notice::Flaky => "the failure does not happen every time, so the input is not shrunk; look for uninitialised \
                          memory, randomness, or a time close to the limit"
            .to_owned(),
    }
}

/// How far the search went.
fn extent(summary: &Summary) -> String {
    let Summary { runs, distinct, seed, .. } = *summary;
    let runs = if runs == distinct { String::new() } else { format!("{}, ", text::count(runs, "run")) };
    let time = show_duration(from_millis(summary.search_ms));
    format!("{} ({runs}{time}, --seed {seed})", text::count(distinct, "distinct input"))
}

fn print_nothing_found(task: &Task, summary: &Summary) {
    let names: Vec<&str> = task.solutions.iter().map(|solution| solution.name.as_str()).collect();
    let (names, extent) = (names.join(", "), extent(summary));
    match &summary.reference {
        Some(reference) => say(&format!("{names} against {reference}: no difference in {extent}")),
        None if summary.compared => say(&format!("{names}: no failure in {extent}")),
        None => {
            say(&format!("{names}: no crash or exceeded limit in {extent}"));
            say(NO_REFERENCE);
        }
    }
}

fn print_failure(summary: &Summary, finding: &Finding) {
    let (Summary { runs, seed, .. }, Finding { solution, origin, .. }) = (summary, finding);
    let against = summary.reference.as_ref().map(|reference| format!(" against {reference}")).unwrap_or_default();
    say(&format!("{solution} fails{against} on run {runs} of --seed {seed}, from {origin}"));
    print_case(&finding.case);
    say("");
}

fn print_counterexample(task: &Task, summary: &Summary, finding: &Finding) {
    print_failure(summary, finding);
    let (tokens, original_tokens) = (text::count(finding.tokens, "token"), finding.original_tokens);
    let end = if finding.minimal { "; no single cut or simplification still fails." } else { "." };
    if finding.tokens < original_tokens {
        say(&format!("Shrunk from {original_tokens} to {tokens}{end}"));
    } else {
        say(&format!("It has {tokens}{end}"));
    }
    if !finding.validated {
        say("The input is unvalidated: its counts and ranges follow what the generator was seen to produce.");
        say("Check it against the statement, or pass --validator FILE.");
    }
    if !summary.compared {
        say(NO_REFERENCE);
    }
    let original = Some(&finding.original).filter(|&original| Some(original) != summary.input.as_ref());
    print_paths(&[("input", summary.input.as_ref()), ("answer", finding.answer.as_ref()), ("original", original)]);
    if task.problem.testdata.is_some() {
        say(&format!("`judge run {}` includes this case from now on.", text::shell_word(&task.problem.id)));
    }
}

fn print_slowest(summary: &Summary, finding: &Finding) {
    if summary.found {
        print_failure(summary, finding);
    } else {
        let Finding { solution, origin, case, .. } = finding;
        let [time, limit] = [case.cpu_ms, summary.time_limit_ms].map(|millis| show_duration(from_millis(millis)));
        let (share, memory) = (100.0 * case.cpu_ms / summary.time_limit_ms, Bytes::kib(case.memory_kib));
        say(&format!("The slowest of {}, from {origin}:", extent(summary)));
        say(&format!("{solution} takes {time}, {share:.0}% of the {limit} limit, and {memory}."));
        say("Outputs were not compared, and a slower input may exist.");
    }
    print_paths(&[("input", summary.input.as_ref())]);
}

fn print_paths(paths: &[(&str, Option<&String>)]) {
    let rows = paths.iter().filter_map(|&(label, path)| Some(vec![format!("  {label}"), path?.clone()]));
    table(&[], &rows.collect::<Vec<_>>());
}
