//! How long it is from saving a file to its verdict.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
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

const FUNCTION: &str = "class Solution {
public:
    long long add(int a, int b) {
        vector<long long> values{a, b};
        sort(values.begin(), values.end());
        return accumulate(values.begin(), values.end(), 0LL);
    }
};
";
/// What it takes to try `FUNCTION` with the compiler alone.
const AROUND_FUNCTION: [&str; 2] = [
    "#include <bits/stdc++.h>\nusing namespace std;\n",
    "int main() { int a, b; cin >> a >> b; cout << Solution().add(a, b) << '\\n'; }\n",
];

fn plain_compile(lab: &Lab, flags: &str, file: &str) -> Command {
    let mut command = lab.command("g++");
    command.args(flags.split(' ')).args([file, "-o", "compiled"]);
    command
}

pub fn edit_to_verdict(lab: &Lab) -> io::Result<()> {
    workloads::sums(lab, "w4", 3)?;
    workloads::sums_as_calls(lab, "w4-calls", 3)?;
    let (pragma, define) = (format!("#pragma GCC optimize(\"O3\")\n{CONTEST}"), format!("#define NDEBUG\n{CONTEST}"));
    let whole_function = AROUND_FUNCTION.join(FUNCTION);
    for (name, code, whole, cases) in [
        ("plain", CONTEST, CONTEST, "w4"),
        ("pragma", &pragma, &pragma, "w4"),
        ("define", &define, &define, "w4"),
        ("function", FUNCTION, &whole_function, "w4-calls"),
    ] {
        let mut edits = 0;
        let mut edit_and_judge = move || {
            edits += 1;
            lab.write("contest.cpp", &format!("{code}int edit_{edits};\n"))?;
            seconds(&mut lab.judge(&format!("test contest.cpp --cases {cases} -j 2")))
        };
        // The header is precompiled once, by the second build.
        let first = edit_and_judge()? + edit_and_judge()? + edit_and_judge()?;
        println!("  {:<44}{first:>10.4} s", "the first three edits together");
        let (mut race, name) = (Race::default(), format!("judge, {name}"));
        race.enter_lap(&name, edit_and_judge);
        lab.write("whole.cpp", whole)?;
        race.enter("g++ -O2", plain_compile(lab, "-O2", "whole.cpp"));
        race.run(lab.runs)?.score(lab, "g++ -O2", &name, AtLeast(3.0));
    }
    Ok(())
}

pub fn first_verdict(lab: &Lab) -> io::Result<()> {
    workloads::sums(lab, "w4", 3)?;
    lab.write("contest.cpp", CONTEST)?;
    let (mut race, mut caches) = (Race::default(), 0);
    race.enter_lap("judge", move || {
        caches += 1;
        seconds(
            lab.judge("test contest.cpp --cases w4 -j 2").env("JUDGE_CACHE_DIR", lab.path(&format!("empty-{caches}"))),
        )
    });
    race.enter("g++ -O2", plain_compile(lab, "-O2", "contest.cpp"));
    race.enter("the same as C++20", plain_compile(lab, "-O2 -std=gnu++20", "contest.cpp"));
    let times = race.run(lab.runs)?;
    times.score(lab, "judge", "g++ -O2", AtMost(1.3));
    times.score(lab, "judge", "the same as C++20", AtMost(1.3));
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
