//! How fast `judge stress` tries inputs, and how well it shrinks them.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::lab::Target::{AtLeast, AtMost};
use crate::lab::{Lab, output_of};
use crate::race::{Race, median};
use crate::{peers, planted};

const ITERATIONS: usize = 2000;

pub fn rate(lab: &Lab) -> io::Result<()> {
    lab.program("array", include_str!("programs/array.c"))?;
    lab.program("best_run", include_str!("programs/best_run.c"))?;
    lab.program("every_run", include_str!("programs/every_run.c"))?;
    let mut race = Race::default();
    race.enter("floor", lab.floor(&format!("stress ./array ./best_run ./every_run {ITERATIONS}")));

    let args = format!("stress best_run.cpp --against every_run.cpp --gen array.cpp -j 2 --seed 1 --runs {ITERATIONS}");
    let report: serde_json::Value = serde_json::from_str(&output_of(lab.judge(&args).arg("--json"))?)?;
    if report["runs"] != ITERATIONS {
        return Err(io::Error::other(format!("`judge {args}` made {} runs", report["runs"])));
    }
    race.enter("judge", lab.judge(&args));

    let args = "generate-input -d hacks -j 2 -t 2 --hack-expected ./every_run --hack ./best_run ./array";
    if let Some(mut command) = peers::command(lab, "oj", args)? {
        race.enter_lap("peer oj", move || time_oj(&mut command));
    }
    let times = race.run(lab.runs)?;
    println!(
        "  {:<44}{:>10.0}",
        "judge's iterations a second",
        ITERATIONS as f64 / times.of("judge").unwrap_or(f64::NAN)
    );
    times.score(lab, "floor", "judge", AtLeast(0.8));
    times.score(lab, "peer oj", "judge", AtLeast(2.5));
    Ok(())
}

pub fn planted_bugs(lab: &Lab) -> io::Result<()> {
    std::fs::create_dir(lab.path("planted"))?;
    let hunts = planted::hunt_all(&|| lab.judge(""), &lab.path("planted"))?;
    for hunt in &hunts {
        let result = if hunt.valid { format!("{} tokens", hunt.tokens) } else { "no valid input".to_owned() };
        println!("  {:<44}{:>10.4} s  {result}", hunt.name, hunt.time.as_secs_f64());
    }
    let found = hunts.iter().filter(|hunt| hunt.valid).count();
    lab.score("bugs found and shrunk to a valid input", found as f64, AtLeast(hunts.len() as f64));
    lab.score("median tokens", median(hunts.iter().map(|hunt| hunt.tokens as f64).collect()), AtMost(10.0));
    lab.score("median seconds", median(hunts.iter().map(|hunt| hunt.time.as_secs_f64()).collect()), AtMost(2.0));
    Ok(())
}

/// oj stops only at a counterexample, so its attempts are counted from its log.
fn time_oj(command: &mut Command) -> io::Result<f64> {
    let (log, log_end) = io::pipe()?;
    let started = Instant::now();
    let mut process = command.stdout(log_end.try_clone()?).stderr(log_end).spawn()?;
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut attempts = BufReader::new(log).lines().map_while(Result::ok).filter(|line| line.contains("-th attempt"));
    let taken = attempts.nth(ITERATIONS).map(|_| started.elapsed().as_secs_f64());
    process.kill().and_then(|()| process.wait())?;
    taken.ok_or_else(|| io::Error::other("oj stopped early"))
}
