//! Times several commands in turns, so that a busy spell on the machine hits them all.

use std::io;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::lab::{Lab, Target, output_of};

type Lap<'a> = Box<dyn FnMut() -> io::Result<f64> + 'a>;

#[derive(Default)]
pub struct Race<'a>(Vec<(String, Lap<'a>)>);

/// Each entrant's median seconds.
pub struct Times(Vec<(String, f64)>);

/// The seconds that a command takes. It must succeed.
pub fn seconds(command: &mut Command) -> io::Result<f64> {
    let started = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    let taken = started.elapsed().as_secs_f64();
    if !status.success() {
        // Once more, to show why.
        output_of(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        return Err(io::Error::other(format!("{command:?} ended with {status}, but not a second time")));
    }
    Ok(taken)
}

pub fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

impl<'a> Race<'a> {
    /// Enters work that times itself.
    pub fn enter_lap(&mut self, name: &str, lap: impl FnMut() -> io::Result<f64> + 'a) {
        self.0.push((name.to_owned(), Box::new(lap)));
    }

    pub fn enter(&mut self, name: &str, mut command: Command) {
        self.enter_lap(name, move || seconds(&mut command));
    }

    /// Enters a judging command, once it has built its programs and shown that it accepts exactly `cases` cases.
    pub fn enter_judge(&mut self, name: &str, lab: &Lab, args: &str, cases: usize) -> io::Result<()> {
        lab.settle();
        let report: serde_json::Value = serde_json::from_str(&output_of(lab.judge(args).arg("--json"))?)?;
        let below = |value: &serde_json::Value, key: &str| value[key].as_array().cloned().unwrap_or_default();
        let solutions = below(&report, "problems").into_iter().flat_map(|problem| below(&problem, "solutions"));
        let accepted = solutions.flat_map(|it| below(&it, "cases")).filter(|case| case["verdict"] == "AC").count();
        if accepted != cases {
            return Err(io::Error::other(format!("`judge {args}` accepted {accepted} cases, not {cases}")));
        }
        self.enter(name, lab.judge(args));
        Ok(())
    }

    pub fn run(mut self, rounds: usize) -> io::Result<Times> {
        let mut laps = vec![Vec::new(); self.0.len()];
        for _ in 0..rounds {
            for ((_, lap), times) in self.0.iter_mut().zip(&mut laps) {
                times.push(lap()?);
            }
        }
        let times = self.0.into_iter().zip(laps).map(|((name, _), laps)| {
            let (least, most) = laps.iter().fold((f64::MAX, 0.0), |(least, most), lap| (lap.min(least), lap.max(most)));
            let middle = median(laps);
            println!("  {name:<44}{middle:>10.4} s  ({least:.4} to {most:.4})");
            (name, middle)
        });
        Ok(Times(times.collect()))
    }
}

impl Times {
    /// The time of the fastest entrant whose name starts with `name`.
    pub fn of(&self, name: &str) -> Option<f64> {
        self.0.iter().filter(|(entrant, _)| entrant.starts_with(name)).map(|(_, time)| *time).reduce(f64::min)
    }

    /// Scores the ratio of two entrants' times.
    pub fn score(&self, lab: &Lab, above: &str, below: &str, target: Target) {
        let what = format!("{above} / {below}");
        match self.of(above).zip(self.of(below)) {
            Some((above, below)) => lab.score(&what, above / below, target),
            None => println!("  {what:<44}  not measured"),
        }
    }
}
