//! The READMEs' sessions are run as they are printed, and the manual's links lead somewhere.
#![cfg(unix)]

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{Desk, Ran, have};
use regex::Regex;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// Each command of a page's `console` blocks, with the lines shown after it.
fn session(page: &str) -> Vec<(String, Vec<&str>)> {
    let mut steps: Vec<(String, Vec<&str>)> = Vec::new();
    for line in page.split("```console\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines()) {
        match (line.strip_prefix("$ "), line.strip_prefix("> "), steps.last_mut()) {
            (Some(command), ..) => steps.push((command.to_owned(), Vec::new())),
            (_, Some(more), Some((command, _))) => *command += &format!("\n{more}"),
            (.., last) => last.unwrap().1.push(line),
        }
    }
    steps
}

#[test]
fn the_readmes_print_what_they_show() {
    if !have("python3") {
        return;
    }
    // Times, sizes and the padding after them differ from run to run.
    let figure = Regex::new(r"[\d.]+ (ms|s|MiB|KiB)\b").unwrap();
    let steady = |line: &str| figure.replace_all(line, "#").split_whitespace().collect::<Vec<_>>().join(" ");
    let bin = Path::new(env!("CARGO_BIN_EXE_judge")).parent().unwrap();
    for name in ["README.md", "README.zh-CN.md"] {
        let (desk, page) = (Desk::new(), fs::read_to_string(Path::new(REPOSITORY).join(name)).unwrap());
        let steps = session(&page);
        assert!(steps.iter().filter(|(command, _)| command.starts_with("judge ")).count() >= 3, "{name}");
        for (command, shown) in steps {
            let mut shell = Command::new("sh");
            shell.args(["-ec", &command]).current_dir(&desk.root);
            shell.env("JUDGE_CACHE_DIR", &desk.cache).env("JUDGE_CONFIG_DIR", &desk.config);
            shell.env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()));
            let ran = Ran::from(shell.output().unwrap());
            let shows_failure = shown.iter().any(|line| line.contains("WA"));
            let printed: Vec<String> = ran.exits(shows_failure.into()).all().lines().map(steady).collect();
            for line in shown.into_iter().filter(|line| *line != "...") {
                assert!(
                    printed.contains(&steady(line)),
                    "{name}: `{command}` did not print {line:?}, but:\n{}",
                    printed.join("\n")
                );
            }
        }
    }
}

#[test]
fn our_own_problems_are_judged_as_declared() {
    let desk = Desk::new();
    let copy = Command::new("cp").args(["-R", "problems", "testdata"]).arg(&desk.root).current_dir(REPOSITORY).status();
    assert!(copy.unwrap().success());
    let report = desk.judge("run all --json").exits(0).json();
    for id in ["open-the-lock", "magic-lock", "push-box"] {
        let problem = report["problems"].as_array().unwrap().iter().find(|problem| problem["id"] == id).unwrap();
        let solutions = problem["solutions"].as_array().unwrap();
        let with = |verdict: &'static str| solutions.iter().filter(move |solution| solution["verdict"] == verdict);
        assert!(
            with("AC").count() >= 2 && with("AC").all(|solution| solution["cases"].as_array().unwrap().len() >= 50)
        );
        let is_caught = |case: &serde_json::Value| {
            case["verdict"] == "WA" && case["name"].as_str().unwrap().starts_with("generated/")
        };
        assert!(
            with("WA").count() >= 1
                && with("WA").all(|solution| solution["cases"].as_array().unwrap().iter().any(is_caught))
        );
    }
    let listed = desk.read("problems/Cargo.toml");
    desk.judge("init").exits(0);
    assert_eq!(desk.read("problems/Cargo.toml"), listed, "run `judge init` to bring it up to date");
}

#[test]
fn every_link_in_the_manual_leads_to_a_page_and_a_heading() {
    let root = Path::new(REPOSITORY);
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let link = Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap();
    let anchor = |heading: &str| {
        heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages.chain(["README.md", "README.zh-CN.md"].map(|name| root.join(name))) {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name("").join(&found[1]) };
            assert!(target.exists(), "{}: {}", page.display(), &found[0]);
            if let Some(wanted) = found.get(2) {
                let text = fs::read_to_string(target).unwrap();
                assert!(
                    text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted.as_str()),
                    "{}: {}",
                    page.display(),
                    &found[0]
                );
            }
        }
    }
}
