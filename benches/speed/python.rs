//! How fast Python programs and functions are judged, with the system's own interpreter on every side.

use std::io;

use crate::lab::Target::{AtLeast, AtMost};
use crate::lab::{Lab, output_of};
use crate::race::Race;
use crate::{peers, workloads};

const PYTHON: &str = "/usr/bin/python3";
const CASES: usize = 200;
const PROGRAM: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
const FUNCTION: &str = "class Solution:\n    def add(self, a: int, b: int) -> int:\n        return a + b\n";
const BEST_RUN: &str = "class Solution:
    def maxSubArray(self, nums: List[int]) -> int:
        best = ending_here = nums[0]
        for value in nums[1:]:
            ending_here = max(ending_here, 0) + value
            best = max(best, ending_here)
        return best
";
const EVERY_RUN: &str = "class Solution:
    def maxSubArray(self, nums: List[int]) -> int:
        return max(sum(nums[start:end]) for end in range(len(nums) + 1) for start in range(end))
";
const INPUTS: usize = 1000;
/// A cold start is timed on fewer inputs, and its time scaled.
const COLD_INPUTS: usize = 200;

fn use_system_python(lab: &Lab) -> io::Result<()> {
    let settings = format!("[languages.python]\ncompiler = '{PYTHON}'\n");
    lab.write("config/judge.toml", &settings)?;
    lab.write("cold/judge.toml", &format!("{settings}warm_start = false\n"))
}

pub fn tiny_cases(lab: &Lab) -> io::Result<()> {
    use_system_python(lab)?;
    workloads::sums(lab, "few", CASES)?;
    workloads::sums_as_calls(lab, "few-calls", CASES)?;
    lab.write("sum.py", PROGRAM)?;
    lab.write("add.py", FUNCTION)?;
    let mut race = Race::default();
    race.enter_judge("program", lab, "test sum.py --cases few -j 2 --fresh", CASES)?;
    race.enter_judge("function", lab, "test add.py --cases few-calls -j 2 --fresh", CASES)?;
    if let Some(mut oj) = peers::command(lab, "oj", "test -d few -j 2 -t 10 --gnu-time /nonexistent -c")? {
        oj.arg(format!("{PYTHON} sum.py"));
        race.enter("peer oj", oj);
    }
    let times = race.run(lab.runs)?;
    times.score(lab, "peer oj", "program", AtLeast(10.0));
    times.score(lab, "function", "program", AtMost(1.5));
    Ok(())
}

pub fn stress(lab: &Lab) -> io::Result<()> {
    use_system_python(lab)?;
    lab.write("best_run.py", BEST_RUN)?;
    lab.write("every_run.py", EVERY_RUN)?;
    let mut race = Race::default();
    for (name, config, inputs) in [("forked", "config", INPUTS), ("cold", "cold", COLD_INPUTS)] {
        let mut command =
            lab.judge(&format!("stress best_run.py --against every_run.py -j 2 --seed 1 --json --runs {inputs}"));
        command.args(["--input", "nums: array(5..20, -100..100)"]).env("JUDGE_CONFIG_DIR", lab.path(config));
        let report: serde_json::Value = serde_json::from_str(&output_of(&mut command)?)?;
        // An input that was drawn before is not run again, and so does not count.
        let distinct = report["distinct"].as_f64().unwrap_or(f64::NAN);
        race.enter_lap(name, move || Ok(crate::race::seconds(&mut command)? * INPUTS as f64 / distinct));
    }
    let times = race.run(lab.runs)?;
    println!("  {:<44}{:>10.0}", "inputs a second", INPUTS as f64 / times.of("forked").unwrap_or(f64::NAN));
    times.score(lab, "cold", "forked", AtLeast(15.0));
    Ok(())
}
