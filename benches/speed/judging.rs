//! How fast cases are judged: many small ones, a few large ones, and none at all.

use std::{fs, io};

use crate::lab::Target::{AtLeast, AtMost};
use crate::lab::{Lab, output_of};
use crate::peers;
use crate::race::{Race, seconds};
use crate::workloads::{self, ECHO, Edition, Package, SUM};

const W1: Package<'_> = Package { cases: "w1", count: 1000, solution: SUM, tolerance: None };
const W2: Package<'_> = Package { cases: "w2", count: 4, solution: ECHO, tolerance: None };
const W3: Package<'_> = Package { cases: "w3", count: 1, solution: ECHO, tolerance: Some("1e-6") };
/// A command of a few milliseconds is run this many times as often.
const SHORT_ROUNDS: usize = 20;

fn test(program: &str, cases: &str, flags: &str) -> String {
    format!("test {program}.cpp --cases {cases} -j 2 --fresh --time-limit 10s {flags}")
}

/// A race on sums, with the floor entered.
fn race_on_sums(lab: &Lab, cases: &str, count: usize) -> io::Result<Race<'static>> {
    lab.program("sum", SUM)?;
    workloads::sums(lab, cases, count)?;
    let mut race = Race::default();
    race.enter("floor", lab.floor(&format!("cases ./sum {cases} {count}")));
    Ok(race)
}

pub fn tiny_cases(lab: &Lab) -> io::Result<()> {
    let mut race = race_on_sums(lab, W1.cases, W1.count)?;
    race.enter_judge("judge", lab, &test("sum", W1.cases, ""), W1.count)?;
    peers::enter_oj(&mut race, lab, "sum", W1.cases, "")?;
    let times = race.run(lab.runs)?;
    times.score(lab, "judge", "floor", AtMost(1.3));
    times.score(lab, "peer oj", "judge", AtLeast(5.0));
    Ok(())
}

pub fn kattis_package(lab: &Lab) -> io::Result<()> {
    let mut race = race_on_sums(lab, W1.cases, W1.count)?;
    let args = format!("run {} -j 2 --fresh", W1.write(lab, Edition::Current)?);
    race.enter_judge("judge", lab, &args, W1.count)?;
    peers::enter_package_tools(&mut race, lab, &W1)?;
    race.run(lab.runs)?.score(lab, "judge", "floor", AtMost(1.3));
    Ok(())
}

pub fn large_outputs(lab: &Lab) -> io::Result<()> {
    let modes = ["--compare lines", "--compare tokens", "--compare exact", "--tolerance 1e-6"];
    lab.program("echo", ECHO)?;
    workloads::integers(lab, W2.cases, 50, str::to_owned)?;
    let mut race = Race::default();
    race.enter("floor", lab.floor("cases ./echo w2 4"));
    for mode in modes {
        race.enter_judge(&format!("judge {mode}"), lab, &test("echo", W2.cases, mode), W2.count)?;
    }
    peers::enter_oj(&mut race, lab, "echo", W2.cases, "")?;
    let times = race.run(lab.runs)?;
    for mode in modes {
        times.score(lab, &format!("judge {mode}"), "floor", AtMost(1.3));
        lab.score("  its peak memory, MiB", lab.peak_mib(&test("echo", W2.cases, mode))?, AtMost(32.0));
    }
    Ok(())
}

/// Each run meets case files that it has not seen, as after `judge gen` or a download.
pub fn just_written(lab: &Lab) -> io::Result<()> {
    lab.program("echo", ECHO)?;
    workloads::integers(lab, W2.cases, 50, str::to_owned)?;
    let mut race = Race::default();
    race.enter_judge("judge, once they are known", lab, &test("echo", W2.cases, ""), W2.count)?;
    for (name, mut command) in
        [("floor", lab.floor("cases ./echo new 4")), ("judge, new", lab.judge(&test("echo", "new", "")))]
    {
        race.enter_lap(name, move || {
            for file in fs::read_dir(lab.path(W2.cases))? {
                let file = file?;
                let copy = lab.place(&format!("new/{}", file.file_name().display()))?;
                fs::remove_file(&copy).ok();
                fs::copy(file.path(), copy)?;
            }
            seconds(&mut command)
        });
    }
    race.run(lab.runs)?.score(lab, "judge, new", "floor", AtMost(2.0));
    Ok(())
}

pub fn other_whitespace(lab: &Lab) -> io::Result<()> {
    lab.program("echo", ECHO)?;
    workloads::integers(lab, "padded", 50, |input| input.replace('\n', " \n"))?;
    workloads::integers(lab, "broken", 50, |input| input.replace(' ', "\n"))?;
    for (cases, mode) in [("padded", "lines"), ("broken", "tokens")] {
        let (mut race, name) = (Race::default(), format!("judge --compare {mode}"));
        race.enter_judge(&name, lab, &test("echo", cases, &format!("--compare {mode}")), 4)?;
        peers::enter_oj(&mut race, lab, "echo", cases, "-N")?;
        race.run(lab.runs)?.score(lab, "peer oj", &name, AtLeast(10.0));
    }
    Ok(())
}

pub fn floats(lab: &Lab) -> io::Result<()> {
    lab.program("echo", ECHO)?;
    workloads::floats(lab, W3.cases)?;
    let mut race = Race::default();
    race.enter_judge("judge", lab, &test("echo", W3.cases, "--tolerance 1e-6"), W3.count)?;
    peers::enter_oj(&mut race, lab, "echo", W3.cases, "-N -e 1e-6")?;
    peers::enter_package_tools(&mut race, lab, &W3)?;
    race.run(lab.runs)?.score(lab, "peer", "judge", AtLeast(15.0));
    Ok(())
}

pub fn samples(lab: &Lab) -> io::Result<()> {
    let mut race = race_on_sums(lab, "w4", 3)?;
    race.enter_judge("judge", lab, &test("sum", "w4", ""), 3)?;
    race.run(lab.runs * SHORT_ROUNDS)?.score(lab, "judge", "floor", AtMost(3.5));
    Ok(())
}

pub fn unchanged_archive(lab: &Lab) -> io::Result<()> {
    for problem in 0..500 {
        lab.write(&format!("archive/problems/p{problem}/problem.toml"), "time_limit = \"1s\"\n")?;
        lab.write(&format!("archive/problems/p{problem}/solutions/main.c"), &format!("// {problem}\n{SUM}"))?;
        workloads::sums(lab, &format!("archive/testdata/p{problem}/sample"), 20)?;
    }
    lab.settle();
    let mut command = lab.judge("run all -j 2");
    command.current_dir(lab.path("archive"));
    output_of(&mut command)?;
    let mut race = Race::default();
    race.enter("judge", command);
    let time = race.run(lab.runs)?.of("judge").unwrap_or(f64::NAN);
    lab.score("seconds for 500 problems of 20 cases", time, AtMost(0.3));
    Ok(())
}

pub fn scaling(lab: &Lab) -> io::Result<()> {
    lab.program("sum", SUM)?;
    lab.program("echo", ECHO)?;
    let mut race = Race::default();
    for (name, cases, count) in [("1,000 cases", W1.cases, W1.count), ("10,000 cases", "many", 10_000)] {
        workloads::sums(lab, cases, count)?;
        race.enter_judge(name, lab, &test("sum", cases, ""), count)?;
    }
    for (name, cases, megabytes) in [("4 x 5 MB", "tenth", 5), ("4 x 50 MB", W2.cases, 50)] {
        workloads::integers(lab, cases, megabytes, str::to_owned)?;
        race.enter_judge(name, lab, &test("echo", cases, ""), 4)?;
    }
    let times = race.run(lab.runs)?;
    times.score(lab, "10,000 cases", "1,000 cases", AtMost(11.0));
    times.score(lab, "4 x 50 MB", "4 x 5 MB", AtMost(11.0));
    let growth = lab.peak_mib(&test("echo", W2.cases, ""))? - lab.peak_mib(&test("echo", "tenth", ""))?;
    lab.score("more memory for ten times the bytes, MiB", growth, AtMost(2.0));
    Ok(())
}
