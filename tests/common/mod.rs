//! Runs the real binary in a throwaway folder.
#![allow(dead_code, reason = "each test file uses its own part of this")]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// Adds two numbers.
pub const SUM_C: &str = "#include <stdio.h>\nint main(void) { long long a, b; if (scanf(\"%lld %lld\", &a, &b) != 2) return 1; printf(\"%lld\\n\", a + b); }\n";
pub const SUM_PY: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
/// Copies stdin to stdout.
pub const CAT_C: &str = "#include <unistd.h>\nstatic char b[65536];\nint main(void) { for (long n; (n = read(0, b, sizeof b)) > 0;) if (write(1, b, n) != n) return 1; }\n";

/// Python checkers that give 100 points to the answer and 50 to anything else, by their protocols.
pub const PERCENT_CHECKERS: [(&str, &str); 3] = [
    (
        "lemon",
        "from sys import argv\nsame = open(argv[2]).read() == open(argv[3]).read()\nwith open(argv[5], 'w') as score: print(argv[4] if same else 50, file=score)",
    ),
    ("syzoj", "open('input'), open('code')\nprint(100 if open('user_out').read() == open('answer').read() else 50)"),
    ("upj", "from sys import argv, exit\nexit(100 if open(argv[2]).read() == open(argv[3]).read() else 50)"),
];

/// Whether `tool` is installed. If not, a test says so aloud and returns; in CI it fails.
pub fn have(tool: &str) -> bool {
    let found = which::which(tool).is_ok();
    assert!(found || std::env::var_os("CI").is_none(), "`{tool}` is not installed, and CI must run every test");
    if !found {
        // Written past the test runner's capture, so that it is seen.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        std::io::stderr().write_all(format!("SKIPPED {test}: `{tool}` is not installed\n").as_bytes()).unwrap();
    }
    found
}

/// `PATH` with `first` in front.
pub fn path_with(first: &Path) -> std::ffi::OsString {
    let rest = std::env::var_os("PATH").unwrap();
    std::env::join_paths([first.to_owned()].into_iter().chain(std::env::split_paths(&rest))).unwrap()
}

/// The Landlock ABI that `.ci/older-landlock` is running the tests under.
pub fn emulated_landlock() -> Option<i64> {
    std::env::var("JUDGE_TEST_LANDLOCK_ABI").ok().map(|abi| abi.parse().unwrap())
}

/// An empty folder to run in, with a config folder of its own.
pub struct Desk {
    top: TempDir,
    pub root: PathBuf,
    pub config: PathBuf,
    /// Shared between tests, so that equal programs are compiled once.
    pub cache: PathBuf,
}

impl Desk {
    pub fn new() -> Desk {
        let top = tempfile::Builder::new().prefix("judge-test-").tempdir().unwrap();
        let base = if cfg!(unix) { top.path().canonicalize().unwrap() } else { top.path().to_owned() };
        let (root, config) = (base.join("desk"), base.join("config"));
        fs::create_dir(&root).unwrap();
        fs::create_dir(&config).unwrap();
        let cache = emulated_landlock().map_or("cache".to_owned(), |abi| format!("cache-landlock-{abi}"));
        Desk { top, root, config, cache: Path::new(env!("CARGO_TARGET_TMPDIR")).join(cache) }
    }

    /// For tests of the cache itself.
    pub fn with_own_cache() -> Desk {
        let desk = Desk::new();
        Desk { cache: desk.root.with_file_name("cache"), ..desk }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Desk {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Writes `STEM.in` and `STEM.ans`.
    pub fn case(&self, stem: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Desk {
        self.write(&format!("{stem}.in"), input).write(&format!("{stem}.ans"), answer)
    }

    /// Writes the user's own `judge.toml`.
    pub fn user_config(&self, text: &str) -> &Desk {
        fs::write(self.config.join("judge.toml"), text).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn exists(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// The binary, set up for this desk and not yet started.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_judge"));
        command.args(args).current_dir(&self.root).stdin(Stdio::null());
        command.env("JUDGE_CACHE_DIR", &self.cache).env("JUDGE_CONFIG_DIR", &self.config);
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Runs a command line, split as a shell would split it.
    pub fn judge(&self, line: &str) -> Ran {
        self.feed(line, "")
    }

    pub fn feed(&self, line: &str, stdin: impl AsRef<[u8]>) -> Ran {
        let args = shlex::split(line).unwrap();
        let mut command = self.command(&args.iter().map(String::as_str).collect::<Vec<_>>());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // It may exit without reading.
        child.stdin.take().unwrap().write_all(stdin.as_ref()).ok();
        Ran::from(child.wait_with_output().unwrap())
    }
}

/// A finished command.
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { code: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ran {
    /// Stdout, then stderr.
    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, code, "the exit code; it printed:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Ran {
        assert!(self.all().contains(text), "expected {text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Ran {
        assert!(!self.all().contains(text), "did not expect {text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in:\n{}", self.all()))
    }

    /// The first solution of a `--json` report whose path ends with `name`; `""` is the first of all.
    #[track_caller]
    pub fn solution(&self, name: &str) -> Value {
        let report = self.json();
        let mut solutions =
            report["problems"].as_array().unwrap().iter().flat_map(|problem| problem["solutions"].as_array().unwrap());
        solutions
            .find(|solution| solution["path"].as_str().unwrap().ends_with(name))
            .unwrap_or_else(|| panic!("no solution {name} in:\n{}", self.all()))
            .clone()
    }

    /// One field of each of a solution's cases, as text.
    #[track_caller]
    pub fn each_case(&self, name: &str, field: &str) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.solution(name)["cases"].as_array().unwrap().iter().map(|case| text(&case[field])).collect()
    }

    /// Asserts a solution's verdict.
    #[track_caller]
    pub fn earns(self, name: &str, verdict: &str) -> Ran {
        assert_eq!(self.solution(name)["verdict"], verdict, "the verdict of {name:?} in:\n{}", self.all());
        self
    }
}
