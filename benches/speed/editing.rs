//! How long it is from saving a file to its verdict.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::lab::Target::{AtLeast, AtMost};
use crate::lab::{Lab, output_of};
use crate::race::{Race, seconds};
use crate::workloads::{self, SUM};

const CONTEST: &str = include_str!("programs/contest.cpp");
/// A pause between saves, as a person would make.
const PAUSE: Duration = Duration::from_millis(500);

pub fn edit_to_verdict(lab: &Lab) -> io::Result<()> {
    workloads::sums(lab, "w4", 3)?;
    let mut edits = 0;
    let mut edit_and_judge = move || {
        edits += 1;
        lab.write("contest.cpp", &format!("{CONTEST}int edit_{edits};\n"))?;
        seconds(&mut lab.judge("test contest.cpp --cases w4 -j 2"))
    };
    // The header is precompiled once, by one of the first builds.
    let first = edit_and_judge()? + edit_and_judge()? + edit_and_judge()?;
    println!("  {:<44}{first:>10.4} s", "the first three edits together");
    let mut race = Race::default();
    race.enter_lap("judge", edit_and_judge);
    let mut compile = lab.command("g++");
    compile.args(["-O2", "contest.cpp", "-o", "contest"]);
    race.enter("g++ -O2", compile);
    race.run(lab.runs)?.score(lab, "g++ -O2", "judge", AtLeast(3.0));
    Ok(())
}

struct Watcher {
    process: Child,
    lines: mpsc::Receiver<String>,
}

impl Watcher {
    fn wait_for(&self, verdict: &str) -> io::Result<()> {
        while !self.lines.recv_timeout(Duration::from_secs(30)).map_err(io::Error::other)?.contains(verdict) {}
        Ok(())
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub fn watch_latency(lab: &Lab) -> io::Result<()> {
    const SOLUTION: &str = "watched/problems/sum/solutions/main.c";
    lab.write("watched/problems/sum/problem.toml", "")?;
    lab.write(SOLUTION, SUM)?;
    workloads::sums(lab, "watched/testdata/sum/sample", 3)?;
    output_of(lab.judge("run sum").current_dir(lab.path("watched")))?;

    let (output, output_end) = io::pipe()?;
    let mut command = lab.judge("watch sum");
    let process = command.current_dir(lab.path("watched")).stdout(output_end).stderr(Stdio::null()).spawn()?;
    drop(command);
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let watcher = Watcher { process, lines };
    watcher.wait_for("AC")?;

    let (mut race, mut saves) = (Race::default(), 0);
    race.enter_lap("save to verdict", move || {
        thread::sleep(PAUSE);
        watcher.lines.try_iter().for_each(drop);
        saves += 1;
        // The verdict flips with each save, so that an old one is never mistaken for it.
        let (operation, verdict) = if saves % 2 == 0 { ("a + b", "AC") } else { ("a - b", "WA") };
        let saved = Instant::now();
        lab.write(SOLUTION, &format!("{}int save_{saves};\n", SUM.replace("a + b", operation)))?;
        watcher.wait_for(verdict)?;
        Ok(saved.elapsed().as_secs_f64())
    });
    race.enter_lap("gcc -O2", || {
        thread::sleep(PAUSE);
        seconds(lab.command("gcc").args(["-O2", SOLUTION, "-o", "watched.out"]))
    });
    let times = race.run(lab.runs)?;
    let added = times.of("save").zip(times.of("gcc")).map_or(f64::NAN, |(whole, compile)| whole - compile);
    lab.score("milliseconds added to the compile", added * 1e3, AtMost(100.0));
    Ok(())
}
