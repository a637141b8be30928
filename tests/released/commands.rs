//! Every released command, operand and flag is still accepted.

use crate::common::Desk;
use crate::fixture;

#[test]
fn every_command_and_flag_is_accepted() {
    let desk = Desk::new();
    // The parser reads from left to right, so `--help` succeeds only if all before it is valid. Nothing is run.
    let parses = |words: &str| desk.judge(&format!("{words} --help")).code == 0;
    let mut broken = Vec::new();
    for line in fixture::read("commands.txt").lines().filter(|line| !line.starts_with('#')) {
        let Some((command, flag)) = line.split_once(" -") else {
            if !parses(line) {
                broken.push(format!("`{line}` is refused"));
            }
            continue;
        };
        let flag = format!("-{flag}");
        let (names, value) = flag.split_at(flag.find('=').unwrap_or(flag.len()));
        let names: Vec<&str> = names.split('|').collect();
        for name in &names {
            if value.is_empty() && parses(&format!("{command} {name}=1")) {
                broken.push(format!("`{command} {name}` takes a value"));
            } else if !parses(&format!("{command} {name}{value}")) {
                broken.push(format!("`{command} {name}{value}` is refused"));
            }
        }
        if let [short, long, ..] = names[..]
            && !desk.judge(&format!("{command} --help")).stdout.contains(&format!("{short}, {long}"))
        {
            broken.push(format!("`{command} {short}` does not stand for `{long}`"));
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn help_and_version_are_accepted() {
    let desk = Desk::new();
    for line in ["-h", "--help", "help", "help run", "run -h"] {
        desk.judge(line).exits(0).says("Usage: judge");
    }
    for line in ["-V", "--version"] {
        desk.judge(line).exits(0).says(env!("CARGO_PKG_VERSION"));
    }
}

/// `--help` cannot follow `--`, so these operands need a real run.
#[test]
fn stress_passes_what_follows_the_dashes_to_the_generator() {
    let desk = fixture::open();
    desk.judge("stress problems/sum/solutions/small.py --gen problems/sum/gen.py --seed 1 --runs 1 -- 10").exits(0);
}
