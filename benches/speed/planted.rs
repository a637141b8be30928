//! Planted bugs over varied input shapes: whether `judge stress` finds each, and how small and how fast.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

pub struct Hunt {
    pub name: String,
    /// Found, and shrunk to an input that the problem's own validator accepts.
    pub valid: bool,
    /// Numbers, words and JSON strings in the shrunk input.
    pub tokens: usize,
    /// Finding and shrinking, without compiling.
    pub time: Duration,
}

/// What `judge stress` is given besides the two solutions.
#[derive(Clone, Copy)]
enum Help {
    Description(&'static str),
    GeneratorAndValidator,
    Generator,
}

const PROGRAMS: &str = include_str!("planted.c");

const BUGS: [(&str, Help); 20] = [
    ("max_subarray", Help::Description("n: 1..200; array(n, -1e9..1e9)")),
    ("overflow", Help::Description("n: 1..200; array(n, 1..1e9)")),
    ("stale_table", Help::Description("t: 1..50; repeat t { n: 1..200; array(n, 1..200) }")),
    ("matches", Help::Description("string(1..200, 'abc'); string(1..200, 'abc')")),
    ("cheapest_path", Help::Description("n: 1..50, m: 1..50; matrix(n, m, 0..99)")),
    ("shortest_path", Help::Description("n: 2..100, m: 1..1000; graph(n, m, connected, weight=1..100)")),
    (
        "queries",
        Help::Description(
            "n: 1..200, q: 1..200; array(n, 0..1000); repeat q { [1, 1..n, 0..1000] | [2, l: 1..n, l..n] }",
        ),
    ),
    ("crash", Help::Description("n: 1..200; array(n, -1000..1000)")),
    ("overlaps", Help::Description("format json; array(1..100, [l: 0..999, l+1..1000])")),
    ("increasing", Help::GeneratorAndValidator),
    ("two_sum", Help::GeneratorAndValidator),
    ("brackets", Help::GeneratorAndValidator),
    ("islands", Help::GeneratorAndValidator),
    ("components", Help::GeneratorAndValidator),
    ("window", Help::Generator),
    ("runner_up", Help::Generator),
    ("palindrome", Help::Generator),
    ("diameter", Help::Generator),
    ("swaps", Help::Generator),
    ("knapsack", Help::Generator),
];

const OUR_WRONG_SOLUTIONS: [(&str, &str); 5] = [
    ("open-the-lock", "wrong_no_wrap"),
    ("open-the-lock", "wrong_dead_start"),
    ("magic-lock", "wrong_through_zero"),
    ("push-box", "wrong_teleport"),
    ("push-box", "wrong_clings_to_box"),
];

/// Hunts every bug, in the empty folder `dir`.
pub fn hunt_all(judge: &dyn Fn() -> Command, dir: &Path) -> io::Result<Vec<Hunt>> {
    let mut hunts = Vec::new();
    for (name, help) in BUGS {
        let folder = dir.join(name);
        fs::create_dir(&folder)?;
        let write = |file: &str, function: &str, bug: u8, strict: u8| {
            let source = format!("#define RUN {function}\n#define BUG {bug}\n#define STRICT {strict}\n{PROGRAMS}");
            fs::write(folder.join(file), source)
        };
        write("wrong.c", name, 1, 0)?;
        write("right.c", name, 0, 0)?;
        write("validator.c", name, 0, 1)?;
        write("gen.c", &format!("{name}_gen"), 0, 0)?;
        let mut args = vec!["wrong.c", "--against", "right.c"];
        args.extend(match help {
            Help::Description(text) => vec!["--input", text],
            Help::GeneratorAndValidator => vec!["--gen", "gen.c", "--validator", "validator.c"],
            Help::Generator => vec!["--gen", "gen.c"],
        });
        hunts.push(hunt(judge, name, &folder, &args, &folder.join("validator.c"))?);
    }
    // A copy, since a counterexample is saved in its workspace.
    let workspace = dir.join("workspace");
    for (problem, solution) in OUR_WRONG_SOLUTIONS {
        let folder = Path::new("problems").join(problem);
        copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join(&folder), &workspace.join(&folder))?;
        let path = format!("problems/{problem}/solutions/{solution}.rs");
        let validator = dir.join(format!("{problem}.rs"));
        fs::copy(workspace.join(folder).join("validator.rs"), &validator)?;
        hunts.push(hunt(judge, &format!("{problem}/{solution}"), &workspace, &[&path], &validator)?);
    }
    Ok(hunts)
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to)? } else { fs::copy(from, to).map(drop)? }
    }
    Ok(())
}

fn hunt(judge: &dyn Fn() -> Command, name: &str, folder: &Path, args: &[&str], validator: &Path) -> io::Result<Hunt> {
    let stress = |more: &[&str]| judge().current_dir(folder).arg("stress").args(args).args(more).output();
    // This first run only compiles.
    stress(&["--runs", "1", "--shrink-time", "1ms"])?;
    let start = Instant::now();
    let output = stress(&["--json", "--seed", "1", "--time", "60s"])?;
    let time = start.elapsed();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let Some(path) = report["input"].as_str().map(PathBuf::from) else {
        return Ok(Hunt { name: name.to_owned(), valid: false, tokens: usize::MAX, time });
    };
    let input = fs::read_to_string(folder.join(path))?;
    let tokens = input.split([' ', '\n', '[', ']', ',']).filter(|token| !token.is_empty()).count();
    // Judged as a solution with no answer, the validator passes exactly when it exits with 0.
    let cases = validator.with_file_name(format!("{}-found", name.replace('/', "-")));
    fs::create_dir(&cases)?;
    fs::write(cases.join("1.in"), input)?;
    let valid =
        judge().current_dir(&cases).arg("test").arg(validator).args(["--cases", "."]).output()?.status.success();
    Ok(Hunt { name: name.to_owned(), valid, tokens, time })
}
